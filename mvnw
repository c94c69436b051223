#!/bin/sh
# Runs the pinned Maven on a JDK 22 or later, downloading Maven on first use.
# MVNW_REPOURL names a mirror of Maven Central.
set -eu
root=$(dirname "$(readlink -f "$0")")
. "$root/scripts/find-jdk.sh"

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
dists=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists
maven=$dists/apache-maven-$version

if [ ! -x "$maven/bin/mvn" ]; then
  repository=${MVNW_REPOURL:-https://repo.maven.apache.org/maven2}
  url=$repository/org/apache/maven/apache-maven/$version/apache-maven-$version-bin.tar.gz
  echo "Downloading Maven $version" >&2
  mkdir -p "$dists"
  work=$(mktemp -d "$dists/download.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  if command -v curl >/dev/null; then
    curl -fsSL -o "$work/maven.tar.gz" "$url"
  else
    wget -q -O "$work/maven.tar.gz" "$url"
  fi
  sum=$(sha512sum "$work/maven.tar.gz" 2>/dev/null || shasum -a 512 "$work/maven.tar.gz")
  if [ "${sum%% *}" != "$sha512" ]; then
    echo "$url does not have the expected SHA-512 checksum" >&2
    exit 2
  fi
  tar -xzf "$work/maven.tar.gz" -C "$work"
  # Another build may have finished the same download meanwhile.
  [ -x "$maven/bin/mvn" ] || mv "$work/apache-maven-$version" "$dists"
  rm -rf "$work"
fi
exec "$maven/bin/mvn" "$@"
