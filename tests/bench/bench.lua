-- Usage: bench.lua SECTION. Prints one section's figures, and fails if a checksum is wrong.
local access = require("bench.access")
local bt = require("tickwood")
local colony = require("bench.colony")
local core = require("tickwood.core")
local footprint = require("bench.footprint")
local guard = require("bench.guard")
local measure = require("bench.measure")
local village = require("bench.village")

local FORMS = { "closures", "checks" }
local ROUTE_NAMES = { each = "agent:Tick", world = "a world", traced = "agent:Tick, traced" }

local sections = {}

local function guard_row(form, route, count, frames, reference)
  return {
    name = route and form .. ", " .. ROUTE_NAMES[route] or form,
    expected = count == 1000 and guard.CHECKSUMS[frames] or nil,
    agrees_with = reference,
    run = function()
      return guard.run(form, route, count, frames)
    end,
  }
end

local function show(row, unit, base, limit)
  measure.line(row.name, row.median, unit, base and measure.ratio(row, base, limit))
end

-- A form, its route, and its targets on Lua 5.4 and on LuaJIT, as times its baseline.
local GUARD_TARGETS = {
  { "fields", "world", 1.35, 1.5 },
  { "closures", "world", 2.2, 1.75 },
  { "checks", "world", 1, 1.5 },
  { "closures", "each", 2.8, 2.5 },
  { "hooks", "world", 1.8, 3 },
}

function sections.guard()
  measure.heading("Guard: 1,000 agents, 1,000 frames; time for each agent's tick")
  local by_hand, hooked =
    guard_row("if/else", nil, 1000, 1000), guard_row("if/else with hooks", nil, 1000, 1000)
  local rows = { by_hand }
  for _, target in ipairs(GUARD_TARGETS) do
    local row = guard_row(target[1], target[2], 1000, 1000)
    row.base, row.limit =
      target[1] == "hooks" and hooked or by_hand, target[measure.luajit and 4 or 3]
    rows[#rows + 1] = row
  end
  rows[#rows + 1], rows[#rows + 2] = hooked, guard_row("combinators", nil, 1000, 1000)
  measure.interleave(rows)
  for _, row in ipairs(rows) do
    show(row, "ns", row.base, row.limit)
  end
end

function sections.access()
  measure.heading("A blackboard beside a table, and a Coroutine beside coroutine.wrap")
  local function compare(operation, plain, ...)
    local rows = {}
    for index, subject in ipairs({ plain, ... }) do
      local function run()
        return access[operation](subject, 200000)
      end
      rows[index] = { name = operation .. ", " .. subject, run = run, agrees_with = rows[1] }
    end
    measure.interleave(rows)
    for index, row in ipairs(rows) do
      local compared = index > 1 and operation == "resume"
      show(row, "ns", compared and rows[1] or nil, 2)
    end
  end
  compare("add", "table", "slot", "board")
  compare("store_table", "table", "slot", "board")
  compare("resume", "bare", "leaf")
end

function sections.village()
  measure.heading("Village: 100,000 agents, 480 frames; time for each agent in a frame")
  local function row(route, reference)
    local function run()
      return village.run(route, 100000, 480)
    end
    return { name = ROUTE_NAMES[route], run = run, agrees_with = reference }
  end
  local each = row("each")
  local world = row("world", each)
  measure.interleave({ each, world }, 2)
  local gain = measure.times(each, world)
  measure.line(each.name, each.median, "ns", each.checksum)
  local verdict = measure.verdict(gain >= 20, "20x")
  measure.line(world.name, world.median, "ns", ("%.0fx faster %s"):format(gain, verdict))
end

-- The module's tables never shrink, so each row that weighs agents gets a process of its own.
function sections.weigh(form, route)
  print((footprint.bytes(form, route, 100000)))
end

local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

function sections.memory()
  measure.heading("Memory for each Guard agent of 100,000, and garbage in 10,000 ticks")
  for _, form in ipairs(FORMS) do
    for _, route in ipairs({ "each", "world" }) do
      local command = ("%s %s weigh %s %s"):format(quoted(arg[-1]), quoted(arg[0]), form, route)
      local child = assert(io.popen(command))
      local bytes = assert(tonumber(child:read("*a")))
      child:close()
      local name, garbage = form .. ", " .. ROUTE_NAMES[route], footprint.garbage(form, route)
      measure.line(name, bytes, "bytes", measure.verdict(bytes <= 384, "384"))
      measure.line(name .. ", garbage", garbage, "bytes", measure.verdict(garbage == 0, "0"))
    end
  end
end

function sections.scaling()
  measure.heading("Guard in larger worlds, 32 frames; time for each agent's tick")
  for _, form in ipairs(FORMS) do
    local rows, sized = {}, {}
    for _, count in ipairs({ 10000, 100000 }) do
      local by_hand = guard_row("if/else", nil, count, 32)
      local row = guard_row(form, "world", count, 32, by_hand)
      by_hand.name, row.name = count .. " if/else", count .. " " .. form
      rows[#rows + 1], rows[#rows + 2], sized[#sized + 1] = by_hand, row, row
    end
    measure.interleave(rows, 3)
    show(sized[1], "ns")
    show(sized[2], "ns", sized[1], 1.5)
    show(rows[3], "ns", rows[1])
  end
end

function sections.million()
  measure.heading("Guard with a million agents, 16 frames; time for each agent's tick")
  local by_hand = guard_row("if/else", nil, 1000000, 16)
  local rows = { by_hand }
  for _, form in ipairs(FORMS) do
    rows[#rows + 1] = guard_row(form, "world", 1000000, 16, by_hand)
  end
  measure.interleave(rows, 1)
  for _, row in ipairs(rows) do
    show(row, "ns")
  end
end

-- A tree of `count` nodes, none of them shared.
local function wide_tree(count)
  local root = bt.Selector()
  for i = 1, count / 5 do
    local function act()
      return i > 0
    end
    local check = bt.Check(("key%d > %d"):format(i % 100, i))
    root:Add(bt.Sequencer("branch " .. i):Add(check, bt.Timeout(1):Add(act), bt.Wait(1)))
  end
  return root
end

function sections.compile()
  measure.heading("Compiling a tree")
  local function row(count)
    local tree = wide_tree(count)
    local function run()
      -- The collector's work follows the whole heap, which here holds both trees.
      collectgarbage("stop")
      local seconds, program = measure.time(core.compile, tree)
      collectgarbage("restart")
      return seconds * 1e3, #core.outline(program)
    end
    return { name = count .. " nodes", expected = count + 1, run = run }
  end
  local small, large = row(10000), row(100000)
  measure.interleave({ small, large })
  show(small, "ms")
  show(large, "ms", small, 12)
end

function sections.spawn()
  measure.heading("Spawning 100,000 Guard agents in a world; time for each")
  local rows = {}
  for i, form in ipairs(FORMS) do
    local function run()
      local world, actors = bt.World(), guard.actors(form, 100000)
      local seconds = measure.time(function()
        for _, actor in ipairs(actors) do
          guard.spawn(form, actor, world)
        end
      end)
      return seconds * 1e9 / #actors, world:Count()
    end
    rows[i] = { name = form, expected = 100000, run = run }
  end
  measure.interleave(rows, 3)
  for _, row in ipairs(rows) do
    show(row, "ns")
  end
end

-- Rows that save, restore and reload a world of Guard agents in mid-run.
local function save_rows(count)
  local world, tree = bt.World(), guard.trees.checks
  for _, actor in ipairs(guard.actors("checks", count)) do
    guard.spawn("checks", actor, world)
  end
  world:Tick()
  local save = world:Save()
  local function row(name, method, first, second)
    local function run()
      local seconds = measure.time(world[method], world, first, second)
      return seconds * 1e3, world:Save() == save
    end
    return { name = ("%d agents, %s"):format(count, name), expected = true, run = run }
  end
  local rows =
    { row("Save", "Save"), row("Restore", "Restore", save), row("Reload", "Reload", tree, tree) }
  measure.interleave(rows, 5)
  measure.line(("%d agents, the save"):format(count), #save, "bytes")
  return rows
end

function sections.saves()
  measure.heading("Saving, restoring and reloading a world of Guard agents with checks")
  local small, large = save_rows(10000), save_rows(100000)
  for i, row in ipairs(large) do
    show(small[i], "ms")
    show(row, "ms", small[i])
  end
end

function sections.frames()
  measure.heading("The worst of 300 frames, for 10,000 Guard agents in a world")
  local by_hand = guard_row("if/else", nil, 10000, 300)
  measure.interleave({ by_hand }, 1)
  for _, form in ipairs(FORMS) do
    local row, median = { name = form, agrees_with = by_hand }, math.huge
    function row.run()
      local _, checksum, times = guard.run(form, "world", 10000, 300)
      table.sort(times)
      median = math.min(median, times[150] * 1e6)
      return times[300] * 1e6, checksum
    end
    measure.interleave({ row }, 3)
    measure.line(form, row.median, "us", ("%.1fx the median frame"):format(row.median / median))
  end
end

function sections.tracing()
  measure.heading("Tracing every Guard agent: 1,000 agents, 100 frames; time for each tick")
  for _, form in ipairs(FORMS) do
    local plain, traced = guard_row(form, "each", 1000, 100), guard_row(form, "traced", 1000, 100)
    measure.interleave({ plain, traced })
    show(traced, "ns", plain)
  end
end

function sections.colony()
  measure.heading("Colony: 1,000 agents in a world, 900 frames; time for each agent in a frame")
  local function row(name, shortcuts, reference)
    local function run()
      return colony.run(shortcuts, 1000, 900)
    end
    return { name = name, run = run, agrees_with = reference }
  end
  local walked = row("shortcuts = false", false)
  local usual = row("as spawned by default", true, walked)
  measure.interleave({ walked, usual })
  show(walked, "ns")
  show(usual, "ns", walked)
end

local section = sections[arg[1]]
if not section then
  io.stderr:write("bench.lua: there is no such section; tests/bench/meson.build lists them\n")
  os.exit(2)
end
section(arg[2], arg[3])
os.exit(measure.void and 1 or 0)
