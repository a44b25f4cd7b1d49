# Shared by examples/run and benchmarks/run, which set $root to the repository and source this.
# shellcheck shell=sh disable=SC2154

die() {
  printf '%s\n' "$*" >&2
  exit 1
}

# Sets $jdk and $jdk_version if the folder holds a JDK 21 or newer.
try_jdk() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  jdk_version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  [ "${jdk_version:-0}" -ge 21 ] && jdk=$1
}

find_jdk() {
  try_jdk "${JAVA_HOME:-}" && return
  # The java on the PATH is often a link or a shim, so ask it where it lives.
  try_jdk "$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')" && return
  for folder in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    try_jdk "$folder" && return
  done
  die "Orrery needs a JDK 21 or newer, and none was found. Install one, such as Temurin 25, or set JAVA_HOME."
}

# Folders count as well as files, so that a deleted source is noticed.
is_built() {
  [ -f "$jar" ] && [ -z "$(cd "$root" && find pom.xml runtime/pom.xml runtime/src/main \
    cluster/pom.xml cluster/src/main "$module/pom.xml" "$module/src/main" -newer "$jar" 2>/dev/null)" ]
}

# A subshell, so that its traps and folder end with it.
build() (
  command -v mvn >/dev/null || die "Building Orrery needs Maven 3.8 or newer: mvn is not on the PATH."
  cd "$root" && mkdir -p target || exit 1

  # Nodes are often started from several terminals at once, and only one of them may build.
  until mkdir target/building 2>/dev/null; do
    waited=$((${waited:-0} + 1))
    [ "$waited" -ne 2 ] || echo "Waiting for another build. If there is none, remove $root/target/building." >&2
    sleep 1
  done
  trap 'rmdir target/building' EXIT
  trap 'exit 130' HUP INT TERM
  is_built && exit

  echo "Building with JDK $jdk_version; the first time, this downloads libraries." >&2
  if ! JAVA_HOME=$jdk mvn -B -q -Dmaven.test.skip=true -pl "$module" -am package \
    >target/build.log 2>&1 </dev/null; then
    cat target/build.log >&2
    die "The build failed."
  fi
  # Maven leaves a jar alone when only its dependencies have changed.
  touch "$jar"
  [ "$module" != examples ] || archive_classes
)

# Nodes start sooner from an archive of their classes. They also start without one.
archive_classes() {
  rm -f "$jar".jsa* target/rehearsal.db*
  "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit="$jar.jsa.new" -cp "$jar" \
    dev.orrery.examples.node.Rehearsal target/rehearsal.db >>target/build.log 2>&1 </dev/null &&
    mv "$jar.jsa.new" "$jar.jsa" 2>>target/build.log
  rm -f target/rehearsal.db*
}

# launch MODULE [ARGUMENT...] becomes the module's JVM. JAVA_OPTS holds extra flags for it.
launch() {
  module=$1
  shift
  jar=$root/$module/target/orrery-$module.jar
  find_jdk
  is_built || build || exit

  # Hazelcast and Netty use Unsafe, of which newer JDKs warn. A manifest cannot hold this flag.
  unsafe=
  [ "$jdk_version" -lt 23 ] || unsafe=--sun-misc-unsafe-memory-access=allow
  # The JVM ignores an archive that does not suit it or the jars, and need not say so.
  archive=
  [ ! -f "$jar.jsa" ] || archive=$jar.jsa
  set -f
  # shellcheck disable=SC2086
  exec "$jdk/bin/java" $unsafe ${archive:+"-XX:SharedArchiveFile=$archive" "-Xlog:cds*=off"} \
    ${JAVA_OPTS:-} -jar "$jar" "$@"
}
