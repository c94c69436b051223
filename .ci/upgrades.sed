# The upgrade steps of CHANGELOG.md that the release's snippets and examples need, for
# scripts/check-release. Each rule follows the name of its entry there.

# choleskyBatched and eighBatched are gone
s/choleskyBatched/cholesky/g
s/eighBatched/eigh/g
