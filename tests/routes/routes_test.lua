local program = require("support.program")
local routes = require("routes.routes")
local spec = require("support.spec")

local VERSION = program.read(program.source .. "/meson.build"):match("version: '(.-)'")
local PLAIN_OUTPUT = VERSION .. ": column 11\n"
local WITH_JSON, WITHOUT_JSON = "with JSON", "libjansson-dev"
local STRICT = "-std=c11 -pedantic-errors -Wall -Wextra -Werror -DTW_DEBUG"

local function test(name, body)
  spec.test(name, function()
    routes.elsewhere(body)
  end)
end

local function expect_script_runs(place, command, json)
  spec.contains(place:run(command .. " game/script.lua"), "running\trunning\tsuccess\n", json)
end

local function expect_command_works(place, prefix)
  local command = prefix .. "/bin/tickwood"
  spec.contains(place:run(command .. " --version"), VERSION)
  spec.contains(place:run("echo 'help(Cooldown)' | " .. command), "Cooldown(seconds")
  place:run(
    ("rm -rf new; mkdir new; cd new; ../%s new boss; ../%s test boss_test.lua"):format(
      command,
      command
    )
  )
end

test("install: an archive builds by itself, and serves both Luas and pkg-config", function(place)
  for _, lua in ipairs({ "lua5.4", "luajit" }) do
    expect_script_runs(place, routes.install(place, lua), WITH_JSON)
    expect_script_runs(place, routes.pkg_config(place, lua), WITH_JSON)
    expect_command_works(place, "prefix")
  end
  spec.equal(place:run("./plain"), PLAIN_OUTPUT)
  spec.equal(
    place:run("PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --modversion tickwood"),
    VERSION .. "\n"
  )
  spec.contains(place:run("meson configure built | grep buildtype"), "buildtype  ", " release ")
  place:run("test -f prefix/share/lua/5.4/tickwood/types/module.lua")

  -- The archive has the debugger's page, so npm was not asked for anything.
  place:run("test -f prefix/lib/lua/5.4/tickwood/http.so; test ! -e built/lua/native/http/packages")

  assert(not place:run("readelf -d plain"):find("libtickwood"))
  spec.contains(place:run(routes.shared(place)), PLAIN_OUTPUT)
  spec.contains(place:run("readelf -d plain-shared"), "[libtickwood.so.0]")
  spec.equal(place:run("nm -D --defined-only prefix/lib/libtickwood.so | sed '/ tw_/d'"), "")
  spec.equal(place:run(routes.find_package(place)), PLAIN_OUTPUT)
end)

test(
  "subproject: it uses the game's Lua, is optimised in a debug game, and installs nothing",
  function(place)
    expect_script_runs(place, routes.subproject(place), WITHOUT_JSON)
    spec.equal(place:run("game/build/plain"), PLAIN_OUTPUT)
    local command = place:run('grep \'"command".*/evaluate\\.c"\' game/build/compile_commands.json')
    spec.equal(command:match(".* (%-O%d)"), "-O3")
    spec.equal(place:run("meson introspect game/build --installed"), "{}\n")
  end
)

test("rock: for Lua 5.4 it has every module that Meson builds", function(place)
  expect_script_runs(place, routes.rock(place, "lua5.4"), WITH_JSON)
  expect_command_works(place, "rocks")
  spec.contains(
    place:run("luarocks --lua-version 5.4 --tree rocks list --porcelain"),
    "tickwood\t" .. VERSION .. "-"
  )
  place:run([[
    for module in "$TICKWOOD_BUILD"/lua/tickwood/*.so; do
      ls "rocks/lib/lua/5.4/tickwood/$(basename "$module")"
    done
  ]])
end)

test("rock: for LuaJIT and 5.1 the core installs without the optional libraries", function(place)
  local command = routes.rock(place, "luajit", "PKG_CONFIG_LIBDIR=/nonexistent")
  expect_script_runs(place, command, WITHOUT_JSON)
  expect_script_runs(place, (command:gsub("luajit$", "lua5.1")), WITHOUT_JSON)
  expect_command_works(place, "rocks")
end)

test("pair: it is strict C11, with the Lua parts and the file readers inside", function(place)
  local flags = STRICT
    .. " -DTW_WITH_JSON -DTW_WITH_XML $(pkg-config --cflags --libs jansson expat)"
  expect_script_runs(place, routes.pair(place, "lua5.4", flags), WITH_JSON)
end)

test("pair: it builds as one module for LuaJIT, which another Lua refuses", function(place)
  local command = routes.pair_module(place, "luajit", STRICT)
  expect_script_runs(place, command .. [[ -e 'require "tickwood"']], WITHOUT_JSON)
  spec.raises(function()
    place:run(
      [[LUA_PATH=/nonexistent LUA_CPATH='module-luajit/?.so' lua5.4 -e 'require "tickwood"']]
    )
  end, "status 1:", "was built for Lua 5.1 or LuaJIT")
end)

test("pair: it needs no Lua for a game in C++", function(place)
  routes.generate_pair(place)
  local output = place:run(([[
    cc %s -DTW_NO_LUA -c pair/tickwood.c
    c++ -std=c++11 -pedantic-errors -Wall -Wextra -Werror -Ipair -x c++ game/plain.c -x none tickwood.o -o plain
    ./plain
  ]]):format(STRICT))
  spec.equal(output, PLAIN_OUTPUT)
end)

test("pair: a file that was not generated is not overwritten", function(place)
  place:run("mkdir pair; echo mine >pair/tickwood.c")
  spec.raises(function()
    routes.generate_pair(place)
  end, "was not generated")
  spec.equal(place:run("ls pair; cat pair/tickwood.c"), "tickwood.c\nmine\n")
end)
