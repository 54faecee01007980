-- Takes each route of docs/install.md, in a temporary folder, from a copy of the source.
-- A route returns the command that runs a Lua script with what it built.
local program = require("support.program")

local routes = {}
local Place = {}
Place.__index = Place

-- Nothing of the build that runs the tests may help a route along.
local CLEAN = "unset LUA_PATH LUA_CPATH PKG_CONFIG_PATH GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE"

-- Runs shell commands there, and stops at the first that fails.
function Place:run(commands)
  return program.shell(
    ("set -e; %s; cd %s\n%s\n"):format(CLEAN, program.quote(self.path), commands)
  )
end

-- Calls `body` with a folder that holds `tickwood`, a git repository, and `game`.
function routes.elsewhere(body)
  local place = setmetatable({ path = program.shell("mktemp -d"):match("[^\n]*") }, Place)
  local ok, message = xpcall(function()
    place:run(([[
      mkdir tickwood
      tar -C %s --exclude=node_modules --anchored --exclude='./build*' --exclude=./.git -cf - . |
        tar -C tickwood -xf -
      cp -R tickwood/tests/routes/game game
      cd tickwood
      git init -q
      git add -A
      git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm test
    ]]):format(program.quote(program.source)))
    body(place)
  end, debug.traceback)
  program.shell("rm -rf " .. program.quote(place.path))
  assert(ok, message)
end

local VERSIONS = { ["lua5.4"] = "5.4", luajit = "5.1" }

local function installed_under(prefix, lua)
  local folder = ("$PWD/%s/%%s/lua/%s"):format(prefix, VERSIONS[lua])
  local share, lib = folder:format("share"), folder:format("lib")
  return ('LUA_PATH="%s/?.lua;%s/?/init.lua" LUA_CPATH="%s/?.so" %s'):format(share, share, lib, lua)
end

-- Installs an archive from `meson dist` in `prefix`. A second Lua reuses the engine's objects.
function routes.install(place, lua)
  place:run(([[
    if [ ! -d built ]; then
      meson setup packed tickwood -Dlua=none -Dtests=false
      meson dist -C packed --no-tests --formats gztar
      mkdir unpacked
      tar -C unpacked --strip-components=1 -xf packed/meson-dist/tickwood-*.tar.gz
      meson setup built unpacked --prefix "$PWD/prefix" --libdir lib -Dtests=false -Dlua=%s
    fi
    meson configure built -Dlua=%s
    meson install -C built
  ]]):format(lua, lua))
  return installed_under("prefix", lua)
end

-- After `routes.install`.
function routes.pkg_config(place, lua)
  place:run(([[
    export PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig"
    cc game/plain.c -o plain $(pkg-config --cflags --libs tickwood)
    cc game/host.c -o host-%s $(pkg-config --cflags --libs tickwood-%s)
  ]]):format(lua, lua))
  return "./host-" .. lua
end

-- After `routes.install`, as is the next. Each returns the command for a program with no Lua.
function routes.shared(place)
  place:run([[
    export PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig"
    cc game/plain.c -o plain-shared $(pkg-config --cflags --libs tickwood-shared)
  ]])
  return "LD_LIBRARY_PATH=prefix/lib ./plain-shared"
end

function routes.find_package(place)
  place:run([[
    cmake -S game -B found -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix" -DTICKWOOD_OPTIMIZE=OFF
    cmake --build found --target plain
  ]])
  return "found/plain"
end

-- With the system's Lua 5.4, in a game that does not ask for optimisation.
function routes.cmake(place)
  place:run([[
    cmake -S game -B cmade -G Ninja -Dtickwood_DIR="$PWD/tickwood/cmake"
    cmake --build cmade --target host
  ]])
  return "cmade/host"
end

-- The game's Lua is a copy of the system's, which is then hidden, as are the optional libraries.
function routes.subproject(place)
  place:run([[
    mkdir game/own-lua game/subprojects
    cp "$(pkg-config --cflags-only-I lua5.4 | sed 's/^-I//; s/ .*//')"/*.h game/own-lua
    cp "$(cc -print-file-name=liblua5.4.a)" game/own-lua/libown-lua.a
    cat >game/subprojects/tickwood.wrap <<END
[wrap-git]
url = file://$PWD/tickwood
revision = HEAD

[provide]
dependency_names = tickwood, tickwood-lua5.4
END
    PKG_CONFIG_LIBDIR=/nonexistent CMAKE=false meson setup game/build game
    meson compile -C game/build
  ]])
  return "game/build/host"
end

-- `environment` is put before the command.
function routes.rock(place, lua, environment)
  place:run(([[
    cd tickwood
    %s luarocks --lua-version %s --tree ../rocks make
  ]]):format(environment or "", VERSIONS[lua]))
  return installed_under("rocks", lua)
end

function routes.generate_pair(place)
  place:run("python3 tickwood/packaging/amalgamate.py pair")
end

-- Links the pair, compiled with `flags`, into a host.
function routes.pair(place, lua, flags)
  routes.generate_pair(place)
  local host = "./pair-host" .. (lua .. flags):gsub("%W", ""):sub(-60)
  place:run(([[
    cc -Ipair -DFROM_PAIR game/host.c pair/tickwood.c %s -o %s $(pkg-config --cflags --libs %s) -lm
  ]]):format(flags, host, lua))
  return host
end

-- Builds the pair as one loadable module.
function routes.pair_module(place, lua, flags)
  routes.generate_pair(place)
  place:run(([[
    mkdir -p module-%s
    cc %s -shared -fPIC -fvisibility=hidden -fno-plt pair/tickwood.c -o module-%s/tickwood.so \
      $(pkg-config --cflags %s) -lm
  ]]):format(lua, flags, lua, lua))
  return ("LUA_PATH=/nonexistent LUA_CPATH='module-%s/?.so' %s"):format(lua, lua)
end

return routes
