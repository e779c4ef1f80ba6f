# Sourced by each lay-out script, whose one argument is the directory that becomes an image.
# Like clickhouse/clickhouse-server, each image reads config.d and users.d.
image=$(cd "$(dirname "$0")" && pwd)
root=$(realpath -m "$1")
source "$image/../../common.sh"

mkdir -p "$root"/{bin,opt,etc/clickhouse-server/{config.d,users.d},var/lib/clickhouse,tmp}
cp "$image/config.xml" "$image/../users.xml" "$root/etc/clickhouse-server"
install "$image/start" /bin/sh "$root/bin"

# add_libraries PROGRAM...: the shared libraries that they take from this machine.
add_libraries() {
  ldd "$@" | awk '/^\t/ { for (i = 1; i <= NF; i++) if ($i ~ /^\//) print $i }' |
    grep -v "^$root" | sort -u | xargs cp --parents --dereference --target-directory="$root"
}

# add_java MODULES
add_java() {
  "${JAVA_HOME:+$JAVA_HOME/bin/}jlink" --add-modules "$1" --output "$root/opt/java"
  add_libraries "$root"/opt/java/{bin/java,lib/{server/libjvm,libzip,libnet}.so}
}

add_libraries /bin/sh
