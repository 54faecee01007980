-- Ten million ticks of a world whose agents come and go, through the binding.
local bt = require("tickwood")
local spec = require("support.spec")

local CROWD, TICKS = 1000, 10000000

local function held_bytes()
  for _ = 1, 4 do
    collectgarbage()
  end
  return collectgarbage("count") * 1024 + bt.Memory()
end

spec.test("memory is flat over ten million ticks", function()
  local world = bt.World({ seed = 1, on_error = function() end })
  local ticks, spawns = 0, 0
  local tree

  local function spawn()
    spawns = spawns + 1
    local agent = world:Spawn(tree, {}, { name = "n" .. spawns, blackboard = { bag = {} } })
    agent.blackboard:Watch("bag", function()
      return agent
    end)
    -- This one is never destroyed, so the collector has to take it.
    if spawns % 10 == 0 then
      tree:Spawn({}, { parent = world.blackboard, blackboard = { bag = { agent } } })
    end
  end

  local function live(_, bb)
    ticks = ticks + 1
    if ticks % 199 == 0 then
      bt.Self():Destroy()
      spawn()
    elseif ticks % 997 == 0 then
      bb.bag = { "item " .. ticks }
      bt.Self():Send("gift", bb.bag)
    elseif ticks % 9973 == 0 then
      error("tripped")
    end
    return bt.RUNNING
  end

  local unwrap = bt.Coroutine(function(_, bb)
    bt.Defer(function() end)
    bb.gift = bt.Await("gift")
  end)
  tree = bt.Parallel():Add(live, bt.Scope({}):Add(unwrap))
  for _ = 1, CROWD do
    spawn()
  end

  local samples = {}
  for tenth = 1, 10 do
    while ticks < TICKS / 10 * tenth do
      world:Tick(0.1)
    end
    samples[tenth] = math.floor(held_bytes())
  end
  print(("%d spawns; bytes after each tenth: %s"):format(spawns, table.concat(samples, " ")))
  -- Tables keyed by address grow and shrink at moments that differ from run to run.
  local early = math.max(samples[1], samples[2], samples[3])
  local late = math.min(samples[8], samples[9], samples[10])
  spec.equal(world:Count(), CROWD)
  assert(spawns > 50000)
  -- A pointer lost for each spawn would be more than this.
  assert(late - early < 200000, "memory has grown")
end)
