local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, play, equal, raises = spec.test, scripted.play, spec.equal, spec.raises
local A, P, call = scripted.hooked, scripted.plain, scripted.call

test("an actor is any value, and comes back as it was", function()
  for _, actor in ipairs({ false, 0, "npc", {}, print }) do
    local agent = bt.Condition(function(given)
      return given == actor
    end):Spawn(actor)
    equal(agent:Tick(), "success")
    assert(agent.actor == actor)
  end
end)

test("a wrong dt is an error at the caller's line, and costs nothing", function()
  local agent = bt.Wait(1):Spawn()
  agent:Tick()
  for _, dt in ipairs({ -1, math.huge, 0 / 0, "soon", {} }) do
    raises(function()
      agent:Tick(dt)
    end, "agents_test.lua:", "dt")
  end
  raises(function()
    agent:Tick(nil)
  end, "dt")
  equal({ agent:Time(), agent:Tick() }, { 1, "success" })
end)

test("Status gives a node's latest status, by name or by path", function()
  local swing = P("swing", "R")
  local agent = bt.Selector("guard")
    :Add(bt.Sequencer("fight", { P("aim", "S"), swing }), bt.Sequencer("train", { swing }))
    :Spawn(scripted.actor())
  equal(agent:Status(), "waiting")
  agent:Tick()
  equal({ agent:Status(), agent:Status("aim") }, { "running", "success" })
  equal({ agent:Status("fight/swing"), agent:Status("train/swing") }, { "running", "waiting" })
  raises(function()
    agent:Status("swing")
  end, "fight/swing", "train/swing")
  raises(function()
    agent:Status("figth")
  end, "figth", "fight")
  agent:Halt()
  equal({ agent:Status(), agent:Status("fight/swing") }, { "waiting", "waiting" })
  agent:Reset()
  equal(agent:Status("aim"), "waiting")
end)

test("Running lists the running leaves, an unnamed one by its file and line", function()
  local function unnamed()
    return bt.RUNNING
  end
  local agent = bt.Parallel({ P("a", "R"), P("b", "S"), unnamed }):Spawn(scripted.actor())
  equal(agent:Running(), {})
  agent:Tick()
  equal(agent:Running(), { "a", "agents_test.lua:" .. debug.getinfo(unnamed, "S").linedefined })
end)

test("Reset keeps the blackboard", function()
  local agent = bt.Set("x", 1):Spawn()
  agent:Tick()
  agent:Reset()
  equal(agent.blackboard.x, 1)
end)

test("a paused agent does nothing, and its clock stands still", function()
  play(bt.Parallel({ P("a", "RRS"), bt.Wait(2) }), {
    "a > running",
    call("Pause"),
    { 50, "running" },
    call("Resume"),
    "a > running",
    "a > success",
  })
end)

test("Destroy halts; later use is an error, but a second Destroy is not", function()
  play(A("a", "R"), {
    "a+ a > running",
    call("Destroy", "a:halted"),
    call("Destroy", ""),
    function(agent)
      for _, method in ipairs({ "Tick", "Status", "Running", "Halt", "Reset", "Time", "Random" }) do
        raises(function()
          agent[method](agent)
        end, "destroyed")
      end
    end,
  })
end)

test("an agent that is only collected runs no Lua", function()
  local actor = scripted.actor()
  A("a", "R"):Spawn(actor):Tick()
  collectgarbage()
  collectgarbage()
  equal(scripted.drain(actor), "a+ a")
end)

test("a leaf that halts its agent keeps its outcome, and no further leaf is ticked", function()
  local quit = A("quit", function()
    bt.Self():Halt()
    return true
  end)
  play(bt.Parallel({ A("a", "R"), quit, A("b", "R") }), {
    "a+ a quit+ quit quit:success a:halted > waiting",
  })
end)

test("a leaf may tick another agent, but not its own", function()
  local inner = bt.Wait(1):Spawn()
  local outer
  outer = bt.Action(function()
    local status = inner:Tick()
    assert(bt.Self() == outer)
    raises(function()
      outer:Tick()
    end)
    return status
  end):Spawn()
  equal({ outer:Tick(), outer:Tick() }, { "running", "success" })
end)

test(
  "an error stops the leaf, halts the rest, and is raised with the path and a traceback",
  function()
    local actor = scripted.actor()
    local agent = bt.Sequencer("root")
      :Add(P("first", "S"), bt.Parallel("both", { A("a", "R"), A("b", "R!R") }))
      :Spawn(actor)
    agent:Tick()
    scripted.drain(actor)
    raises(function()
      agent:Tick()
    end, "root/both/b", "b broke", "traceback", "scripted.lua")
    equal({ scripted.drain(actor), agent:Status() }, { "a b b:error a:halted", "error" })
    equal({ agent:Tick(), scripted.drain(actor) }, { "running", "first a+ a b+ b" })
  end
)

test("a start that raises gets its stop, and on_error gets the message", function()
  local action = bt.Action("a", {
    start = function()
      error("no door")
    end,
    stop = function(actor, _, outcome)
      scripted.note(actor, outcome)
    end,
  })
  play(action, {
    on_error = scripted.on_error,
    "error ! > error",
    function(_, actor)
      spec.contains(actor.message, "no door")
    end,
  })
end)

test("an error in a stop does not prevent the other stops", function()
  local broken = bt.Action({
    stop = function()
      error("stuck")
    end,
  })
  local actor = scripted.actor()
  local agent = bt.Parallel({ broken, A("b", "R") }):Spawn(actor)
  agent:Tick()
  raises(function()
    agent:Halt()
  end, "stuck")
  equal(scripted.drain(actor), "b+ b b:halted")
end)

test("calling a node ticks its own agent, and returns ok and the status", function()
  local tree, actor = P("a", "RSF"), scripted.actor()
  equal({ tree(actor) }, { false, "running" })
  equal({ tree(actor, 0.5) }, { true, "success" })
  equal({ tree(actor, 0) }, { false, "failure" })
  equal(tree:Agent():Time(), 1.5)
  assert(tree:Agent().actor == actor)
end)

test("a called node picks up later Adds anywhere below it, and keeps its blackboard", function()
  local inner = bt.Sequencer({ bt.Compute("n", "(n or 0) + 1") })
  local tree = bt.Selector({ bt.Inverter():Add(bt.Inverter():Add(inner)) })
  equal({ tree() }, { true, "success" })
  inner:Add(bt.Fail())
  equal({ tree() }, { false, "failure" })
  equal(tree:Agent().blackboard.n, 2)
end)

test("editing a running called node leaves no start without a stop", function()
  local actor, tree = scripted.actor(), bt.Parallel({ A("a", "R") })
  tree(actor)
  tree:Add(P("b", "F"))
  equal({ tree(actor) }, { false, "failure" })
  local log = scripted.drain(actor)
  equal(select(2, log:gsub("a%+", "")), select(2, log:gsub("a:halted", "")))
end)

test("a called node takes another actor only between runs", function()
  local seen = {}
  local tree = bt.Sequencer({ bt.Wait(1) }):Add(bt.Do(function(actor)
    seen[#seen + 1] = actor
  end))
  tree("ann")
  raises(function()
    tree("bob")
  end, "agents_test.lua:", "Spawn")
  tree("ann")
  tree("bob")
  tree("bob")
  equal(seen, { "ann", "bob" })
  equal(tree:Agent():Time(), 4)
end)

test("a node's agent can be prepared before the first call, and replaced once destroyed", function()
  local tree = bt.Check("ready")
  tree:Agent().blackboard.ready = true
  equal({ tree("npc") }, { true, "success" })
  tree:Agent():Destroy()
  equal({ tree("npc") }, { false, "failure" })
end)

test("a blackboard holds any value under any string key", function()
  local list, bb = {}, bt.Blackboard({ hp = 3, off = false })
  bb.list, bb["two words"] = list, 1.5
  bb:Set("Get", "mine")
  assert(bb.list == list)
  equal(
    { tostring(bb.hp), bb:Get("Get"), bb:Get("off", 1), bb:Get("no", 1) },
    { "3", "mine", false, 1 }
  )
  equal({ bb:Has("off"), bb:Has("no") }, { true, false })
  equal(bb:Keys(), { "Get", "hp", "list", "off", "two words" })
  local copy = {}
  for key, value in bb:Pairs() do
    copy[key] = value
  end
  equal(copy, { Get = "mine", hp = 3, list = list, off = false, ["two words"] = 1.5 })
end)

test("reads fall back on parents, writes stay local, and nil uncovers", function()
  local world = bt.Blackboard({ alarm = "world" })
  local squad = bt.Blackboard(nil, world)
  local bb = bt.Idle():Spawn(nil, { parent = squad }).blackboard
  assert(bb:Parent() == squad)
  bb.alarm = "mine"
  equal({ bb.alarm, squad.alarm }, { "mine", "world" })
  bb.alarm = nil
  equal(bb.alarm, "world")
  bb:SetParent(nil)
  equal(bb.alarm, nil)
  raises(function()
    world:SetParent(squad)
  end)
end)

test("agents share a Blackboard that they are given", function()
  local shared, tree = bt.Blackboard({ n = 0 }), bt.Compute("n", "n + 1")
  tree:Spawn(nil, { blackboard = shared }):Tick()
  tree:Spawn(nil, { blackboard = shared }):Tick()
  equal(shared.n, 2)
end)

test("watchers hear of each change at once, in order, until cancelled", function()
  local squad, heard = bt.Blackboard(), {}
  local agent = bt.Set("hp", 3):Spawn(nil, { parent = squad })
  local function watch(name)
    return agent.blackboard:Watch("hp", function(new, old)
      heard[#heard + 1] = ("%s:%s>%s"):format(name, tostring(old), tostring(new))
    end)
  end
  local cancel = watch("a")
  watch("b")
  squad.hp = 1
  squad.hp = 1
  cancel()
  agent:Tick()
  squad.hp = 9
  agent.blackboard.hp = nil
  agent:Destroy()
  squad.hp = 10
  equal(heard, { "a:nil>1", "b:nil>1", "b:1>3", "b:3>9" })
end)
