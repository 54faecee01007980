-- A user's code, in which an editor must find nothing. tests/lua/types_test.lua also runs it.
local bt = require("tickwood")
local testing = require("tickwood.testing")

local walk = bt.Action("walk", {
  start = function(_, bb)
    return { steps = bb:Get("steps", 2) }
  end,
  tick = function(_, _, dt, state)
    state.steps = state.steps - dt
    return state.steps <= 0 or bt.RUNNING
  end,
  stop = function(_, bb, outcome)
    bb.arrived = outcome == "success"
  end,
})

local nap = bt.Coroutine(function(_, bb)
  bt.Defer(function() end)
  bt.Sleep({ 1, 2 })
  bb.slept = bt.Yield() + bt.Self():Time()
  bb.waker = bt.Await("wake")
end)

local First = bt.Define("First", {
  children = "any",
  tick = function(node)
    return node:Tick(1)
  end,
})

local tree = bt.ReactiveSelector("guard", { fallback = true })
  :Add(walk:While("hp < 25"):Chance(0.5, { 1, 2 }), nap:When(bt.Received("night")))
  :Add(bt.Sequence({ bt.Set("hp", 50), bt.Compute("hp", "hp - 1"), step = true }))
  :Add(bt.Parallel.Create({ succeed = "all" }):Add(bt.Wait:Create("hp / 10"), bt.Idle:Create()))
  :Add(bt.Cooldown:Create(2, { after = "any" }):Add(bt.Fail.Create()))
  :Add(bt.Repeater({ stop_on_failure = true }):Add(First():Add(walk)))
  :Add(bt.Scope({ target = "enemy" }, { unmapped = "inherit" }):Add(bt.Check("target")))
  :Add(bt.ForEach("posts", "post"):Add(bt.Service(1, print):Add(bt.Retry():Add(walk))))
  :Add(bt.StateMachine():State("a", walk):State("b", nap, { final = true }):OnSuccess("a", "b"))
  :Add(function(npc)
    return npc.is_ready == true
  end)

local world = bt.World({ seed = 1, blackboard = bt.Blackboard({ hp = 100 }) })
local agent = world:Spawn(tree, {}, { name = "north", interval = 0.1 }):Trace({ capacity = 64 })
world:Tick(1, { max_agents = 10 })
agent.blackboard:Watch("hp", print)()
assert(agent:Tick() ~= bt.ERROR and not world:Paused() and agent:History()[1].nodes[1].path)
assert(world:Reload(tree, tree:Name("warden")) == 1 and #agent:Draw({ format = "dot" }) > 0)

world:Restore(world:Save({ encode = tostring }), { decode = tostring })

local archer = tree:Replace({ walk = bt.Method("shoot") })
for _, warning in ipairs(bt.Lint(archer, { keys = { "hp" } })) do
  assert(warning.rule and warning.message)
end
bt.Idle():Keys({ hp = "number" }):Spawn()

local function ask(_, _, done)
  done(true, {})
end
bt.Hold(tostring, print)
  :Add(bt.Subtree("sit", "seat", { chair = bt.Async("plan", ask, { key = "path" }) }))
  :OnHalt(bt.PickBest("seen", "target", "item.hp"):Uninterruptible())

local ok, status = bt.Succeed()(nil, 0.1)
assert(ok and status == bt.SUCCESS)

local leaves = {
  walk = walk,
  heal = function(_, _, _, ports)
    return ports.amount > 0
  end,
  hold = { start = print },
  first = First,
  rest = bt.Template(function(args)
    return bt.Wait(args.seconds)
  end),
}
local loaded = bt.Parse({ tickwood = 1, root = { leaf = "walk" } }, leaves, { stub = true })
testing.Start(loaded, { dt = 0.5 }):Advance(1):AssertRunning("walk")

-- These need optional modules, and are only checked.
return function()
  local server = require("tickwood.debugger").Serve(world, { port = 0 })
  server:Poll()
  server:Close()
  local _, info = require("tickwood.files").Read("guard.json")
  return server.url, info.format
end
