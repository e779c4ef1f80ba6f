# Sourced by each script here. Moves to the project's root, and gives the script a directory,
# $work, that is gone when it ends.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each script means one back end, whether or not this machine runs Docker.
export SHARDWISE_TESTKIT_BACKEND=${SHARDWISE_TESTKIT_BACKEND:-embedded}

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

apt_get() { apt-get -qq -o Acquire::Retries=3 -o APT::Sandbox::User=root "$@"; }

maven() { mvn -B --no-transfer-progress -Dstyle.color=never "$@"; }

# run_tests UNIT INTEGRATION [ARGUMENTS]: the tests that match two patterns, with no static checks.
run_tests() {
  maven -Dquick -pl it -am verify -Dtest="$1" -Dit.test="$2" -Dfailsafe.timeout=900 \
    -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false "${@:3}" |
    tee "$work/tests.log"
  # Most modules have no test that matches, so Maven cannot be asked to insist on one.
  grep -q -- '-- in dev\.shardwise\..*IT$' "$work/tests.log" || fail "no test matches $2"
}
