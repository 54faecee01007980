local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")
local testing = require("tickwood.testing")

local test, equal, play = spec.test, spec.equal, scripted.play
local A, P = scripted.hooked, scripted.plain
local set, send = scripted.set, scripted.send

local function always(tree)
  return function()
    return tree
  end
end

test("it runs a node from an expression, a function or a name", function()
  local sit = A("sit", "RS")
  local steps = { "sit+ sit > running", "sit sit:success > success" }
  play(bt.Subtree(always(sit)), steps)
  steps.blackboard = { seat = { behaviour = sit }, mood = "tired" }
  play(bt.Subtree("seat and seat.behaviour"), steps)
  play(bt.Subtree("mood", { tired = sit }), steps)
  play(bt.Subtree("use", "mood", { tired = sit }), steps)
end)

test("nil, false and the inner tree's refusal are refusals", function()
  for _, which in ipairs({ "nothing", "false", always(P("a", "S"):When("no")) }) do
    play(bt.Selector({ bt.Subtree(which), P("b", "S"), fallback = false }), { "b > success" })
  end
end)

test("the inner tree has the agent's keys, Scope, clock and events", function()
  local inner = bt.Sequencer({
    bt.Check("foe == 1"),
    bt.Wait(2),
    bt.WaitFor("go", "foe"),
    bt.Scope({ x = "foe" }):Add(bt.Compute("x", "x + 1")),
  })
  play(bt.Scope({ foe = "target" }):Add(bt.Subtree(always(inner))), {
    blackboard = { target = 1 },
    "running",
    "running",
    "running",
    send("go", 5),
    "success",
    function(agent)
      equal(agent.blackboard.target, 6)
    end,
  })
end)

test("a key that only the inner tree reads wakes the agent, on any board", function()
  local calm = bt.ReactiveSelector({ P("run", "S"):When("alarm"), bt.Idle() })
  for _, own in ipairs({ true, false }) do
    local world, actor = bt.World(), scripted.actor()
    local agent = world:Spawn(bt.Subtree(always(calm)), actor)
    for _ = 1, 3 do
      world:Tick()
    end
    local board = own and agent.blackboard or world.blackboard
    board.alarm = true
    world:Tick()
    equal(scripted.drain(actor), "run")
  end
end)

test("a start inside pre-empts outside, and a halt outside winds down inside", function()
  local chair = A("sit", "R"):OnHalt(P("stand", "RS"))
  local tree = bt.ReactiveSelector({ bt.Subtree(always(chair)):While("tired"), A("work", "R") })
  play(tree, {
    "work+ work > running",
    set("tired", true),
    "work:halted sit+ sit > running",
    set("tired", false),
    "sit:halted stand > running",
    "stand > running",
    "work+ work > running",
  })
end)

test("PauseWhile holds the timers inside", function()
  play(bt.Subtree(always(bt.Wait(2))):PauseWhile("stun"), {
    "running",
    set("stun", true),
    "running",
    "running",
    set("stun", false),
    "running",
    "success",
  })
end)

test("a cooldown inside lasts between runs, and through a save, until another is chosen", function()
  local trees = { a = bt.Cooldown(100):Add(P("a", "S")), b = P("b", "S") }
  play(bt.Subtree("pick", trees), {
    blackboard = { pick = "a" },
    "a > success",
    "failure",
    function(agent)
      agent:Restore(agent:Save())
      agent:Restore(agent:Save())
    end,
    "failure",
    set("pick", "b"),
    "b > success",
    set("pick", "a"),
    "a > success",
  })
end)

local function chair(seconds)
  return bt.Sequencer("chair"):Add(P("sit", "S"), bt.Wait(seconds):Name("rest"), P("up", "S"))
end

test("after Restore or Reload it is asked again, and its state carries over", function()
  local trees = { chair = chair(3) }
  local tree = bt.Sequencer("day"):Add(bt.Subtree("use", "'chair'", trees))
  local actor = scripted.actor()
  local first = tree:Spawn(actor)
  first:Tick()
  first:Tick()
  local second = tree:Spawn(actor)
  second:Restore(first:Save())
  equal(second:Running({ paths = true }), { "day/use/chair/rest" })
  equal(second:Save(), first:Save())
  trees.chair = chair(3):Add(P("stretch", "S"))
  second:Reload(tree:Name("day"))
  equal({ second:Tick(), second:Tick() }, { "running", "success" })
  equal(scripted.drain(actor), "sit up stretch")
end)

test("a reload halts an inner tree that is no longer chosen", function()
  local tree = bt.Subtree("tired and 'bed'", { bed = A("sleep", "R") })
  play(tree, {
    blackboard = { tired = true },
    "sleep+ sleep > running",
    set("tired", false),
    function(agent, actor)
      agent:Reload(tree)
      equal(scripted.drain(actor), "sleep:halted")
    end,
    "failure",
  })
end)

test("a claim inside is released after a Restore, even with no tick", function()
  local released = {}
  local inner = bt.Hold(always("bed"), function(_, _, claim)
    released[#released + 1] = claim
  end):Add(bt.Idle())
  local tree = bt.Subtree(always(inner))
  local first, second = tree:Spawn(), tree:Spawn()
  first:Tick()
  second:Restore(first:Save())
  second:Destroy()
  equal(released, { "bed" })
end)

test("Running, Status, Explain, drawings and testing see inside", function()
  local tree = bt.Sequencer("day"):Add(bt.Subtree(always(chair(3))), bt.Idle():Name("after"))
  local agent = tree:Spawn(scripted.actor()):Trace(true)
  agent:Tick()
  equal(agent:Running(), { "rest" })
  equal({ agent:Status("chair/sit"), agent:Status("after") }, { "success", "waiting" })
  spec.contains(agent:Explain("rest"), "is waiting, with 3 s left")
  spec.contains(agent:Explain("after"), "was never reached")
  spec.contains(agent:Draw(), "Subtree", '"rest"')

  local run = testing.Start(tree, { actor = scripted.actor() })
  run:Until("sit"):AssertRunning("rest"):AssertRan("sit")
  run:Advance(3):AssertOrder("sit", "up", "after")
end)

test("an error inside names the whole path, and a Catch outside has it", function()
  local inner = bt.Subtree("use", always(bt.Sequencer("chair"):Add(P("sit", "!"))))
  local tree = bt.Sequencer("day"):Add(bt.Subtree(always(bt.Succeed())), inner)
  spec.raises(function()
    tree:Spawn(scripted.actor()):Tick()
  end, "day/use/chair/sit raised an error", "sit broke")
  spec.raises(function()
    bt.Subtree("use", always(bt.Check("x < 1"):Name("near"))):Spawn():Tick()
  end, "subtree_test.lua", "use/near")
  play(bt.Catch():Add(tree), { "sit > failure" })
end)

test("a wrong choice is an error with the remedy", function()
  local cases = {
    { bt.Subtree("'chiar'", { chair = bt.Idle() }), 'did you mean "chair"' },
    { bt.Subtree("'chair'"), "has no trees" },
    { bt.Subtree("3"), "needs a node" },
    { bt.Subtree(always(bt.Inverter())), "has no child" },
  }
  for _, case in ipairs(cases) do
    spec.raises(function()
      case[1]:Spawn():Tick()
    end, "subtree_test.lua", case[2])
  end
  spec.raises(function()
    bt.Subtree("pick", { a = 1 })
  end, "subtree_test.lua", 'its tree "a" must be a node')
end)

test("one that runs itself ends in a clear error, and every stop runs", function()
  local trees, depth = {}, 0
  trees.loop = bt.Hold(function()
    depth = depth + 1
    return true
  end, function()
    depth = depth - 1
  end):Add(bt.Subtree("'loop'", trees))
  spec.raises(function()
    trees.loop:Spawn():Tick()
  end, "more than 256", "runs itself")
  equal(depth, 0)
end)

test("a tree that only the agent refers to lives on, and goes when it is replaced", function()
  local made = setmetatable({}, { __mode = "v" })
  local agent = bt.Subtree(function()
    local tree = bt.Scope():Add(bt.Sequencer({ bt.Set("own", {}), P("a", "RS") }))
    made[#made + 1] = tree
    return tree
  end):Spawn(scripted.actor())
  for _ = 1, 20 do
    agent:Tick()
    collectgarbage()
  end
  collectgarbage()
  local alive = 0
  for _ in pairs(made) do
    alive = alive + 1
  end
  equal({ agent:Status(), alive }, { "success", 1 })
end)

test("testing knows the trees that it chose earlier, and those that it may choose", function()
  local trees = {
    chair = bt.Sequencer("rest"):Add(A("sit", "S")),
    bench = bt.Sequencer("chat"):Add(P("wave", "S"), A("sit", "S")),
    forge = A("hammer", "R"),
    bed = A("sleep", "R"),
  }
  local options = { actor = scripted.actor(), blackboard = { job = "chair" } }
  local run = testing.Start(bt.Subtree("job", trees), options):AssertNotRan("sit"):Tick()
  run.blackboard.job = "bench"
  run:Tick().blackboard.job = "forge"
  run:Tick():AssertRan("sit", 2):AssertRan("rest/sit", 1):AssertOrder("sit", "wave", "hammer")
  run:AssertNotRan("sleep"):AssertStatus("waiting", "sit")
  spec.raises(function()
    run:AssertRunning("sit")
  end, 'not "waiting"')
  spec.raises(function()
    run:AssertNotRan("slep")
  end, "no node is named 'slep'")
end)

test("a wrong entry of its trees is named", function()
  spec.raises(function()
    bt.Subtree("job", { sit = print })
  end, "subtree_test.lua", 'its tree "sit" must be a node', "bt.Action")
  spec.raises(function()
    bt.Subtree("job", { bt.Idle() })
  end, "subtree_test.lua", "under a name")
end)
