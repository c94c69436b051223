# shellcheck shell=sh
# Sourced by the launchers: exports JAVA_HOME for a JDK 22 or later, or exits and says how to get one.

# Prints the feature version of the JDK at $1, or 0 where there is none.
jdk_version() {
  version=
  if [ -x "$1/bin/javac" ] && [ -r "$1/release" ]; then
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  fi
  echo "${version:-0}"
}

# The user's choice (JAVA_HOME, then the PATH) wins; otherwise the newest installed one does.
find_jdk() {
  on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "$on_path"; do
    if [ "$(jdk_version "$home")" -ge 22 ]; then
      echo "$home"
      return
    fi
  done
  user=${HOME:-}
  folders=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt:/opt/java:/Library/Java/JavaVirtualMachines
  folders=$folders:$user/.sdkman/candidates/java:$user/.jdks:$user/.asdf/installs/java
  folders=$folders:$user/.local/share/mise/installs/java:$user/.gradle/jdks:${CONDA_PREFIX:-/usr}/lib
  best='' newest=21 IFS=:
  for folder in ${CULEBRA_JDK_FOLDERS-$folders}; do
    for home in "$folder"/* "$folder"/*/Contents/Home; do
      [ -x "$home/bin/javac" ] || continue
      found=$(jdk_version "$home")
      if [ "$found" -gt "$newest" ]; then best=$home newest=$found; fi
    done
  done
  echo "$best"
}

JAVA_HOME=$(find_jdk)
if [ -z "$JAVA_HOME" ]; then
  cat >&2 <<'MESSAGE'
Culebra needs a JDK 22 or later, and there is none in JAVA_HOME, on the PATH or in the usual folders.
Get one from https://adoptium.net, or with one of:
  sudo apt install openjdk-25-jdk
  conda install -c conda-forge 'openjdk>=22'
If you have one already, set JAVA_HOME to its folder.
MESSAGE
  exit 2
fi
export JAVA_HOME
