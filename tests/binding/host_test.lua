-- Living with a host's own sandbox, scheduler and collector.
local bt = require("tickwood")
local helpers = require("binding.helpers")
local program = require("support.program")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

test("the parts that load on first use work after the host has locked require", function()
  for _, lock in ipairs({ "nil", "function() error('locked') end" }) do
    local output = program.run_text(([[
      local bt, has_json = require("tickwood"), pcall(require, "tickwood.json")
      local locked = %s
      require, package = locked, nil
      local tree = bt.Sequencer("day"):Add(bt.Idle():Name("rest"))
      assert(tostring(tree):find("rest"))
      local agent = tree:Spawn():Trace(true)
      agent:Tick()
      assert(agent:History()[1] and agent:Explain("rest"))
      agent:Restore(agent:Save())
      assert(not has_json or bt.Parse(bt.Dump(tree)))
      print(rawequal(require, locked))
    ]]):format(lock))
    equal(output, "true\n")
  end
end)

test("a yield that carries a scheduler's values is an error that points to Async", function()
  local log = {}
  local function host_sleep(seconds)
    coroutine.yield(nil, "sleep", seconds)
  end
  local agent = bt.Coroutine("nap", function()
    bt.Defer(function()
      log[#log + 1] = "cleaned up"
    end)
    host_sleep(5)
    log[#log + 1] = "went on"
  end):Spawn()
  raises(function()
    agent:Tick()
  end, "nap", 'yielded "sleep"', "bt.Async", "host_sleep")
  equal(log, { "cleaned up" })
end)

test("a yield with nothing, nil or bt.RUNNING waits for the next tick", function()
  local agent = bt.Coroutine(function()
    coroutine.yield()
    coroutine.yield(nil)
    coroutine.yield(bt.RUNNING)
  end):Spawn()
  equal(
    { agent:Tick(), agent:Tick(), agent:Tick(), agent:Tick() },
    { "running", "running", "running", "success" }
  )
end)

local function drop_traced_agents(count)
  local tree, most = bt.Sequencer():Add(bt.Wait(1), bt.Wait(1)), 0
  helpers.collect()
  local before = bt.Memory()
  local kept = tree:Spawn():Trace(true)
  local each = bt.Memory() - before
  for _ = 1, count do
    tree:Spawn():Trace(true):Tick()
    most = math.max(most, bt.Memory() - before)
  end
  kept:Destroy()
  return most / each
end

test("the collector feels the engine's memory", function()
  local most = drop_traced_agents(2000)
  assert(most < 200, ("%d dropped agents were held at once"):format(math.floor(most)))
end)

test("a collector that the game has stopped stays stopped", function()
  -- Lua 5.1 has no way to ask.
  if not pcall(collectgarbage, "isrunning") then
    return
  end
  local tree, seen = bt.Wait(1), helpers.weak()
  collectgarbage("stop")
  seen[1] = {}
  for _ = 1, 100 do
    tree:Spawn():Trace(true)
  end
  local kept, running = seen[1] ~= nil, collectgarbage("isrunning")
  collectgarbage("restart")
  equal({ kept, running }, { true, false })
end)

test("Spawn in a world that is being destroyed says so", function()
  local world = bt.World()
  world:Spawn(bt.Action({
    stop = function()
      world:Spawn(bt.Idle())
    end,
  }))
  world:Tick()
  raises(function()
    world:Destroy()
  end, "Spawn: this world is being destroyed")
end)
