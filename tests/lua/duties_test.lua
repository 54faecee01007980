-- Hold, Async, sticky priorities, spread services, and events that come during a pause.
local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, equal, play = spec.test, spec.equal, scripted.play
local A, P = scripted.hooked, scripted.plain
local set, send, call = scripted.set, scripted.send, scripted.call
local expect = scripted.expect

local function hold(child)
  return bt.Hold(function(actor, bb)
    scripted.note(actor, "take")
    return bb.free ~= "!" and bb.free or bb.free and error("no beds")
  end, function(actor, bb, claim, outcome)
    scripted.note(actor, ("give:%s:%s"):format(claim, outcome))
    assert(not bb.jammed, "jammed")
  end):Add(child)
end

test("a Hold that cannot acquire disturbs nothing", function()
  play(bt.ReactiveSelector({ hold(A("sleep", "RS")), A("work", "R"), fallback = false }), {
    "take work+ work > running",
    "take work > running",
    set("free", "bed"),
    "take work:halted sleep+ sleep > running",
    "sleep sleep:success give:bed:success > success",
  })
end)

test("a claim is released once, however the run ends", function()
  local function steps(...)
    return { blackboard = { free = "bed" }, on_error = scripted.on_error, ... }
  end
  play(hold(A("a", "F")), steps("take a+ a a:failure give:bed:failure > failure"))
  play(hold(A("a", "!")), steps("take a+ a a:error give:bed:error ! > error"))
  play(hold(A("a", "S"):When("no")), steps("take give:bed:failure > failure"))
  play(hold(A("a", "R")), steps("take a+ a > running", call("Halt", "a:halted give:bed:halted")))
  play(hold(A("a", "R")), steps(set("free", "!"), "take ! > error"))
  play(
    hold(hold(A("a", "S"))),
    steps(set("jammed", true), "take take a+ a a:success give:bed:success give:bed:error ! > error")
  )
end)

test("a claim that is made while the agent is destroyed is still released", function()
  local released = 0
  local tree = bt.Hold(function()
    bt.Self():Destroy()
    return true
  end, function()
    released = released + 1
  end):Add(bt.Do(error))
  tree:Spawn():Tick()
  equal(released, 1)
end)

test("a claim is saved, and is not acquired again", function()
  local tree, actor = hold(bt.Wait(1)), scripted.actor()
  local first, second = tree:Spawn(actor, { blackboard = { free = "bed" } }), tree:Spawn(actor)
  first:Tick()
  second:Restore(first:Save())
  equal({ second:Tick(), scripted.drain(actor) }, { "success", "take give:bed:success" })
end)

local function request(options)
  return bt.Async("path", function(actor, _, done)
    scripted.note(actor, "ask")
    actor.earlier, actor.done = actor.done, done
    return function()
      scripted.note(actor, "cancel")
      done(true, "from the cancel")
    end
  end, options)
end

local function answer(which, ...)
  local ok, value = ...
  return function(_, actor)
    actor[which](ok, value)
  end
end

test("an Async runs until it is answered, and the first answer counts", function()
  play(request({ key = "path" }), {
    "ask > running",
    "running",
    answer("done", true, "north"),
    answer("done", false, "south"),
    expect("path", nil),
    "success",
    expect("path", "north"),
    "ask > running",
    answer("done", nil),
    "failure",
  })
  local at_once = bt.Async(function(_, _, done)
    done(true)
  end)
  play(at_once, { "success" })
end)

test("a cancelled request's answer does not satisfy the next", function()
  play(request({ key = "path" }), {
    "ask > running",
    call("Halt", "cancel"),
    "ask > running",
    answer("earlier", true, "stale"),
    "running",
    call("Reset", "cancel"),
    "ask > running",
    answer("earlier", true, "stale"),
    "running",
    expect("path", nil),
    call("Destroy", "cancel"),
    answer("done", true, {}),
  })
end)

test("an answer waits through either pause, and outlasts a reload", function()
  play(request():PauseWhile("stun"), {
    "ask > running",
    set("stun", true),
    answer("done", true),
    "running",
    set("stun", false),
    "success",
    "ask > running",
    call("Pause"),
    function(agent)
      agent:Reload(bt.Sequencer({ bt.Succeed(), request() }))
    end,
    answer("done", true),
    "running",
    call("Resume"),
    "success",
  })
end)

test("after Restore an Async starts afresh", function()
  play(request(), {
    "ask > running",
    function(agent)
      agent:Restore(agent:Save())
    end,
    answer("done", true),
    "cancel ask > running",
    answer("done", true),
    "success",
  })
end)

test("an Async pre-empts before it asks, and an error in its cancel is the tick's", function()
  local broken = bt.Async(function()
    return function()
      error("cannot cancel")
    end
  end)
  play(bt.ReactiveSelector({ request():When("lost"), A("walk", "R") }), {
    "walk+ walk > running",
    set("lost", true),
    "walk:halted ask > running",
  })
  play(bt.Timeout(1):Add(hold(broken)), {
    blackboard = { free = "bed" },
    on_error = scripted.on_error,
    "take > running",
    "give:bed:halted ! > error",
  })
end)

local function utility(options)
  options.reactive = true
  return bt.PrioritySelector(options)
    :Add(A("eat", "R"):Priority("hunger"), A("work", "R"):Priority(5))
end

test("stickiness favours the running child", function()
  play(utility({ stickiness = 2 }), {
    blackboard = { hunger = 4 },
    "work+ work > running",
    set("hunger", 6.5),
    "work > running",
    set("hunger", 7.5),
    "work:halted eat+ eat > running",
    set("hunger", 3.5),
    "eat > running",
  })
end)

test("min_time keeps a child from being outscored, but not from being ineligible", function()
  play(utility({ min_time = 3 }), {
    blackboard = { hunger = 4 },
    "work+ work > running",
    set("hunger", math.huge),
    "work > running",
    "work > running",
    "work:halted eat+ eat > running",
    set("hunger", false),
    "eat:halted work+ work > running",
  })
end)

test("a Priority of nil or false leaves the child out", function()
  local function hunger(_, bb)
    return bb.hunger
  end
  for _, priority in ipairs({ "hunger", hunger }) do
    play(bt.PrioritySelector({ A("eat", "R"):Priority(priority), reactive = true }), {
      "failure",
      set("hunger", 0),
      "eat+ eat > running",
      set("hunger", false),
      "eat:halted > failure",
    })
  end
end)

test("spread services fall on different frames, each once a period", function()
  local world, frames, frame = bt.World(), {}, 0
  local tree = bt.Service(1, function(actor)
    actor.calls, frames[frame] = actor.calls + 1, (frames[frame] or 0) + 1
  end, { spread = true }):Add(bt.Idle())
  local actors = {}
  for index = 1, 400 do
    actors[index] = { calls = 0 }
    world:Spawn(tree, actors[index])
  end
  for _ = 1, 21 do
    frame = frame + 1
    world:Tick(0.1)
  end
  for _, actor in ipairs(actors) do
    equal(actor.calls, 2)
  end
  for _, count in pairs(frames) do
    assert(count < 70, count)
  end
end)

test("an event that comes during a pause is kept", function()
  local awaiting = bt.Coroutine(function(_, bb)
    bb.order = bt.Await("order")
    return true
  end)
  for _, waiter in ipairs({ bt.WaitFor("order", "order"), awaiting }) do
    play(bt.Sequencer({ waiter, P("obey", "S") }):PauseWhile("stun"), {
      "running",
      set("stun", true),
      send("order", "first"),
      "running",
      send("order", "second"),
      "running",
      set("stun", false),
      "obey > success",
      expect("order", "first"),
      "running",
      set("stun", true),
      send("order", "lost with its run"),
      "running",
      call("Halt"),
      set("stun", false),
      "running",
      "running",
    })
  end
end)

test("a kept event is saved", function()
  local tree = bt.WaitFor("order", "order"):PauseWhile("stun")
  local first, second = tree:Spawn(), tree:Spawn()
  first:Tick()
  first.blackboard.stun = true
  first:Send("order", 7)
  first:Tick()
  second:Restore(first:Save())
  second.blackboard.stun = false
  equal({ second:Tick(), second.blackboard.order }, { "success", 7 })
end)

test("a steady tick makes no garbage under any of these, or in a wind-down", function()
  local function busy()
    return bt.RUNNING
  end
  local function yes()
    return true
  end
  local trees = {
    bt.Hold(yes, yes):Add(busy),
    bt.Async(yes),
    bt.Subtree("'a'", { a = bt.Action(busy):While(yes) }),
    bt.Timeout(1):Add(bt.Action(busy):Uninterruptible()),
    bt.Timeout(1):Add(bt.Idle():OnHalt(busy)),
    bt.PrioritySelector({ reactive = true, stickiness = 1, min_time = 1, busy, busy }),
    bt.Service(1, yes, { spread = true }):Add(busy),
  }
  local compiler = rawget(_G, "jit")
  if compiler then
    compiler.off()
  end
  for index, tree in ipairs(trees) do
    local agent, before = tree:Spawn(), nil
    collectgarbage("stop")
    for tick = 1, 200 do
      agent:Tick()
      before = tick == 100 and collectgarbage("count") + bt.Memory() or before
    end
    local after = collectgarbage("count") + bt.Memory()
    collectgarbage("restart")
    equal(after, before, "tree " .. index)
  end
end)

test("bt.FAILURE is a no, from acquire and to done", function()
  play(hold(A("sleep", "R")), { blackboard = { free = bt.FAILURE }, "take > failure" })
  local refused = bt.Async(function(_, _, done)
    done(bt.FAILURE)
  end)
  play(refused, { "failure" })
end)

test("a Method that a field hides says so", function()
  spec.raises(function()
    bt.Method("attack"):Spawn({ attack = 5 }):Tick()
  end, "duties_test.lua", '"attack" is 5, and not a method')
end)
