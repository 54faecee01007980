# shellcheck shell=bash disable=SC2154
# The example mod, on a server that listens on loopback and tells no one.

# Usage: luanti_serve TRUSTED_MODS. Prints the server's output, however it ends.
luanti_serve() {
  local port
  port=$(python3 -c 'import socket
free = socket.socket(type=socket.SOCK_DGRAM)
free.bind(("127.0.0.1", 0))
print(free.getsockname()[1])')
  cat >"$work/minetest.conf" <<END
bind_address = 127.0.0.1
ipv6_server = false
port = $port
server_announce = false
mg_name = singlenode
active_block_mgmt_interval = 0.1
secure.trusted_mods = $1
END
  HOME=$work timeout 120 "$(PATH=$PATH:/usr/games command -v minetestserver)" \
    --config "$work/minetest.conf" --world "$work/world" --logfile '' 2>&1 || echo "status $?"
}

check_luanti() {
  local mods=$work/world/game/mods
  mkdir -p "$mods"
  echo 'title = Empty' >"$work/world/game/game.conf"
  printf 'gameid = empty\nbackend = sqlite3\n' >"$work/world/world.mt"
  cp -R examples/luanti "$mods/tickwood_sentries"
  cp -R tests/hosts/luanti "$mods/watcher"

  expect "$(luanti_serve tickwood_sentries)" "copy it from Tickwood's zip" 'status 1'
  unzip -q "$(packaging/make-zip linux)" tickwood.so -d "$mods/tickwood_sentries"
  expect "$(luanti_serve '')" 'add it to secure.trusted_mods' 'status 1'
  expect "$(luanti_serve tickwood_sentries)" 'stopped: stand guard at (8, 4, 8), round 0'
  expect "$(luanti_serve tickwood_sentries)" \
    'restarted: stand guard at (8, 4, 8), round 0' 'finished its round'
}
