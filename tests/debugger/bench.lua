-- What the debugger costs a game. The page's side of the socket is read outside the timed part.
local Client = require("debugger.client")
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local guard = require("bench.guard")
local measure = require("bench.measure")
local now = require("tickwood.http").now
local socket = require("socket")

local AGENTS, ROUNDS, FRAMES, STALLED_FRAMES, DT = 10000, 2, 400, 100000, 1 / 60
local WARM_FRAMES, TIMED_TICKS = 32, 160000

-- What a monitor costs is small beside the noise of one round.
measure.rounds = measure.rounds * 5

local function busy(npc, bb)
  npc.work = npc.work + 1
  bb.hp = (bb.hp + 7) % 100
  return npc.work % 8 == 0 or bt.RUNNING
end

local function crowd(size)
  local tree = bt.ReactiveSelector("guard")
  for _, limit in ipairs({ 10, 25, 40, 60, 100 }) do
    tree:Add(bt.ReactiveSequencer():Add(bt.Check("hp < " .. limit), bt.Action(busy)))
  end
  local world = bt.World()
  for index = 1, size do
    world:Spawn(
      tree,
      { work = 0 },
      { blackboard = { hp = index % 100, ammo = 3, post = { 1, 2 } } }
    )
  end
  return world
end

local function hive()
  local tree = bt.Parallel()
  for _ = 2, 1000 do
    tree:Add(bt.Idle())
  end
  local world = bt.World()
  world:Spawn(tree)
  return world
end

local function median(times)
  table.sort(times)
  return times[math.ceil(#times / 2)]
end

-- Frames come at the game's pace, so that the debugger's timed chores take their true share.
local function play(world, server, client, times)
  for _ = 1, FRAMES do
    local due = now() + DT
    table.insert(times.tick, (measure.time(world.Tick, world, DT)))
    table.insert(times.poll, (measure.time(server.Poll, server)))
    if client then
      client:drain()
    end
    socket.sleep(math.max(due - now(), 0))
  end
end

local function report(name, times, alone)
  local tick, sum = median(times.tick), 0
  for _, seconds in ipairs(times.poll) do
    sum = sum + seconds
  end
  local ratio = alone and ("%.2fx with no page"):format(tick / median(alone.tick))
  measure.line(name .. ": Tick, median", tick * 1e6, "us", ratio)
  measure.line(name .. ": Poll, median", median(times.poll) * 1e6, "us")
  measure.line(name .. ": Poll, mean", sum / #times.poll * 1e6, "us")
  local worst = times.poll[#times.poll]
  measure.line(name .. ": Poll, worst", worst * 1e6, "us", ("%.2fx Tick"):format(worst / tick))
end

local function watching(world)
  local alone, watched = { tick = {}, poll = {} }, { tick = {}, poll = {} }
  local server = debugger.Serve(world)
  for _ = 1, ROUNDS do
    play(world, server, nil, alone)
    local client = Client.new(server):open()
    client:watch()
    play(world, server, client, watched)
    client.stream:close()
    server:Poll(0.1)
    server:Poll()
  end
  server:Close()
  report("no page", alone)
  report("watched", watched, alone)
end

local function resident_kilobytes()
  local file = io.open("/proc/self/status")
  local text = file and file:read("*a")
  return file and file:close() and tonumber(text:match("VmRSS:%s*(%d+)")) or 0
end

local function stalled(world)
  Client.serving(world, function(client, server)
    client:watch()
    for round = 1, 4 do
      local seconds = measure.time(function()
        for _ = 1, STALLED_FRAMES do
          world:Tick(DT)
          server:Poll()
        end
      end)
      measure.collect()
      local memory = ("Lua and engine %.0f KiB, unsent %.0f KiB, resident %d KiB"):format(
        measure.bytes() / 1024,
        server.session.http:backlog(client.page) / 1024,
        resident_kilobytes()
      )
      local name = ("frame, up to %d"):format(round * STALLED_FRAMES)
      measure.line(name, seconds / STALLED_FRAMES * 1e6, "us", memory)
    end
  end)
end

-- One world is timed both ways, as LuaJIT's code for two of them differs by more than a monitor costs.
local function monitoring(form, count)
  local guards, rows = guard.crowd(form, "world", count), {}
  local function seconds_of(frames)
    local seconds = 0
    for _ = 1, frames do
      guards.sense()
      seconds = seconds + measure.time(guards.tick)
    end
    return seconds
  end
  for index, name in ipairs({ "unmonitored", "monitored" }) do
    rows[index] = { name = name }
    rows[index].run = function()
      guards.world:Monitor(name == "monitored" and {})
      seconds_of(WARM_FRAMES)
      return seconds_of(TIMED_TICKS / count) * 1e9 / TIMED_TICKS
    end
  end
  measure.interleave(rows)
  measure.line(
    ("%s, %d agents"):format(form, count),
    rows[2].median,
    "ns",
    measure.ratio(rows[2], rows[1], 1.1)
  )
end

measure.heading("An agent's tick on Guard, in a monitored world")
for _, count in ipairs({ 1000, AGENTS }) do
  monitoring("closures", count)
  monitoring("checks", count)
end
measure.heading("A page that has stopped reading, and one agent")
stalled(crowd(1))
measure.heading(("One agent of %d watched, with 16 nodes"):format(AGENTS))
watching(crowd(AGENTS))
measure.heading("One agent watched, with 1,000 nodes that are all visited")
watching(hive())
