-- Builds Tickwood by each route, and compares Guard on it with Meson's release build.
local guard = require("bench.guard")
local measure = require("bench.measure")
local program = require("support.program")
local routes = require("routes.routes")

local LUA = measure.luajit and "luajit" or "lua5.4"
local FRAMES = 100

local GUARD = [[
package.path = package.path .. ";tickwood/tests/?.lua"
local cost, checksum, times = require("bench.guard").run(%q, "world", 1000, %d)
print(("return %%f, %%d, {%%s}"):format(cost, checksum, table.concat(times, ",")))
]]

local REQUIRE = [[
local began = os.clock()
require("tickwood")
print("return " .. (os.clock() - began) * 1000)
]]

local function build(place)
  local builds = {
    { "meson install", routes.install(place, LUA) },
    { "pkg-config", routes.pkg_config(place, LUA) },
    { "rock", routes.rock(place, LUA) },
    { "pair in a host, -O2", routes.pair(place, LUA, "-std=c11 -O2") },
    { "pair in a host, no flags", routes.pair(place, LUA, "") },
    { "pair as a module, -O2", routes.pair_module(place, LUA, "-std=c11 -O2") },
  }
  if not measure.luajit then
    builds[#builds + 1] = { "subproject of a debug game", routes.subproject(place) }
    builds[#builds + 1] = { "CMake, with no build type", routes.cmake(place) }
  end
  return builds
end

local function compare(place, builds, script, expected, unit, limit)
  place:run(("printf %%s %s >timed.lua"):format(program.quote(script)))
  local rows = {}
  for i, built in ipairs(builds) do
    local function run()
      return assert(load(place:run(built[2] .. " timed.lua")))()
    end
    rows[i] = { name = built[1], expected = expected, run = run }
  end
  measure.interleave(rows)
  for i, row in ipairs(rows) do
    measure.line(row.name, row.median, unit, i > 1 and measure.ratio(row, rows[1], limit) or nil)
  end
end

routes.elsewhere(function(place)
  local builds = build(place)
  for _, form in ipairs({ "closures", "checks" }) do
    measure.heading(("Guard, %s, in a world of 1,000; time for each agent's tick"):format(form))
    compare(place, builds, GUARD:format(form, FRAMES), guard.CHECKSUMS[FRAMES], "ns", 1.1)
  end
  measure.heading('require "tickwood"')
  compare(place, builds, REQUIRE, nil, "ms")

  measure.heading("Sizes, stripped")
  for _, file in ipairs({
    "prefix/lib/libtickwood.a",
    "prefix/lib/lua/*/tickwood/core.so",
    "module-*/tickwood.so",
  }) do
    local bytes = place:run(("strip --strip-unneeded %s -o stripped; wc -c <stripped"):format(file))
    measure.line(file:match("[^/]*$"), tonumber(bytes) / 1024, "KiB")
  end
end)
os.exit(not measure.void, true)
