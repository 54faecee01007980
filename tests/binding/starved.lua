-- embed_test.c runs this with each allocation failing in turn. It returns the part to starve, and
-- a check to run afterwards.
local bt = require("tickwood")

local open, agent, world = 0, nil, nil

local function hooked()
  return bt.Action({
    start = function()
      open = open + 1
      return { "state" }
    end,
    tick = function(_, bb, _, state)
      bb.list, bb.text = { state }, "text" .. open
      return bt.RUNNING
    end,
    stop = function()
      open = open - 1
    end,
  })
end

local tree = bt.Parallel():Add(
  bt.Scope({ inner = "outer" }):Add(bt.Set("inner", {})),
  bt.WaitFor("event", "payload"),
  bt.AlwaysSucceeder():Add(bt.Catch(function() end):Add(bt.Do(error))),
  bt.ForEach("items", "item"):Add(bt.Compute("copy", "item")),
  bt.Coroutine(function(_, bb)
    bt.Defer(function() end)
    bb.got = bt.Await("event")
    bt.Sleep(1)
  end),
  hooked()
)

local function starved()
  world = bt.World({ blackboard = { items = { {}, {} } } })
  agent = world:Spawn(bt.Sequencer():Add(tree), {}, { name = "starved", blackboard = { own = {} } })
  agent.blackboard:Watch("text", function() end)
  world:Tick()
  world:Send("event", {})
  agent:Tick()
  assert(#agent:Running() > 0 and #agent.blackboard:Keys() > 0)
  agent:Halt()
end

local function check()
  if agent then
    agent:Halt()
    -- A start hook that could not even be called still gets its stop.
    assert(open <= 0, "a start has had no stop")
    assert(agent:Tick() == "running")
  end
  if world then
    assert(world:Count() == (agent and 1 or 0))
    world:Destroy()
  end
  open, agent, world = 0, nil, nil
  for _ = 1, 4 do
    collectgarbage()
  end
  return bt.Memory()
end

return starved, check
