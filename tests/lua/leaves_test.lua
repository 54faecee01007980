local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, play, equal = spec.test, scripted.play, spec.equal
local A, P = scripted.hooked, scripted.plain
local note, send, call = scripted.note, scripted.send, scripted.call

local function status_for(constructor, ...)
  local count, first, second = select("#", ...), ...
  local leaf = constructor("leaf", function()
    if count > 0 then
      return first, second
    end
  end)
  return leaf:Spawn(nil, { on_error = function() end }):Tick()
end

test("the statuses are strings", function()
  equal(
    { bt.WAITING, bt.RUNNING, bt.SUCCESS, bt.FAILURE, bt.ERROR },
    { "waiting", "running", "success", "failure", "error" }
  )
end)

test("Succeed, Fail and Idle are constant", function()
  play(bt.Succeed(), { "success", "success" })
  play(bt.Fail(), { "failure", "failure" })
  play(bt.Idle(), { "running", "running" })
end)

test("Action takes booleans and statuses, and nothing else", function()
  equal(status_for(bt.Action, true), "success")
  equal(status_for(bt.Action, false), "failure")
  for _, status in ipairs({ bt.SUCCESS, bt.FAILURE, bt.RUNNING, bt.ERROR }) do
    equal(status_for(bt.Action, status), status)
  end
  for _, wrong in ipairs({ 1, "yes", {}, bt.WAITING }) do
    equal(status_for(bt.Action, wrong), "error")
  end
end)

test("Do succeeds whatever its function returns", function()
  equal(status_for(bt.Do), "success")
  equal(status_for(bt.Do, false), "success")
  equal(status_for(bt.Do, bt.RUNNING), "success")
end)

test("Condition goes by truth, but for FAILURE and RUNNING", function()
  equal(status_for(bt.Condition, 0), "success")
  equal(status_for(bt.Condition, {}), "success")
  equal(status_for(bt.Condition), "failure")
  equal(status_for(bt.Condition, false), "failure")
  equal(status_for(bt.Condition, bt.FAILURE), "failure")
  equal(status_for(bt.Condition, bt.RUNNING), "error")
end)

test("Coroutine succeeds unless it returns a failure", function()
  equal(status_for(bt.Coroutine), "success")
  equal(status_for(bt.Coroutine, nil), "success")
  equal(status_for(bt.Coroutine, 7), "success")
  equal(status_for(bt.Coroutine, false), "failure")
  equal(status_for(bt.Coroutine, bt.FAILURE), "failure")
  equal(status_for(bt.Coroutine, nil, "no path"), "failure")
  equal(status_for(bt.Coroutine, bt.RUNNING), "error")
  equal(status_for(bt.Coroutine, bt.ERROR), "error")
end)

test("leaves and tests get the actor, the blackboard and dt, and bt.Self is their agent", function()
  local agent
  local calls = 0
  local function look(actor, bb, dt)
    assert(actor == "npc" and bb == agent.blackboard and dt == 0.5 and bt.Self() == agent)
    calls = calls + 1
    return true
  end
  agent = bt.Sequencer({ look, bt.Do(look), bt.Condition(look), bt.Coroutine(look) })
    :Add(bt.Action({ tick = look }):When(look))
    :Spawn("npc")
  equal(agent:Tick(0.5), "success")
  equal(calls, 6)
end)

test("what start returns is that run's state", function()
  local action = bt.Action({
    start = function(actor)
      actor.runs = (actor.runs or 0) + 1
      return { run = actor.runs, ticks = 0 }
    end,
    tick = function(_, _, _, state)
      state.ticks = state.ticks + 1
      return state.ticks == 2 or bt.RUNNING
    end,
    stop = function(actor, _, outcome, state)
      note(actor, ("%s/%d/%d"):format(outcome, state.run, state.ticks))
    end,
  })
  play(action, { "running", "success/1/2 > success", "running", call("Halt", "halted/2/1") })
end)

test("an action without tick runs until it is halted", function()
  local action = bt.Action({
    stop = function(actor, _, outcome)
      note(actor, outcome)
    end,
  })
  play(action, { "running", "running", call("Halt", "halted") })
end)

test("an action with no hooks runs until it is halted", function()
  local agent = bt.Action({}):Spawn()
  equal({ agent:Tick(), agent:Running() }, { "running", { "Action" } })
  spec.raises(function()
    bt.Action(setmetatable({}, { __index = { tik = print } }))
  end, "leaves_test.lua", "has no start, tick, stop or resume")
end)

test("an error gives an unnamed leaf's place and label once each", function()
  local message
  local leaf = load("return ((...).Action(function() return 'error' end))", "=x")(bt)
  bt.Catch(function(_, _, caught)
    message = caught
  end):Add(leaf)()
  equal(message, "x:1: x:1: answered error")
end)

test("Yield returns the next dt, and Sleep always yields", function()
  local body = bt.Coroutine(function(actor)
    note(actor, ("%g"):format(bt.Yield()))
    bt.Sleep(0)
    note(actor, "woke")
    bt.Sleep(2)
  end)
  play(body, { "running", { 0.25, "0.25 > running" }, "woke > running", "running", "success" })
end)

test("Sleep takes an expression or a function, as Wait does", function()
  local function sleeper(seconds)
    local body = bt.Coroutine("nap", function()
      bt.Sleep(seconds)
    end)
    local tree = bt.Scope({ rest = "hours" }):Add(body)
    return tree:Spawn({ speed = 2 }, { blackboard = { hours = 4 } })
  end
  local function halved(actor, bb, dt)
    return bb.rest / actor.speed * dt
  end
  for _, seconds in ipairs({ "rest / 2", halved }) do
    local agent = sleeper(seconds)
    equal({ agent:Tick(), agent:Tick(), agent:Tick() }, { "running", "running", "success" })
  end
  local faults = {
    ["rest +"] = "column 7",
    ["typo"] = "gave no number",
    ["typo * 2"] = "'typo' is not set",
    ["-rest"] = "not -4",
    [function() end] = "got nil",
    [function()
      bt.Yield()
    end] = "",
  }
  for seconds, cause in pairs(faults) do
    local agent = sleeper(seconds)
    spec.raises(function()
      agent:Tick()
    end, "nap", cause)
  end
end)

test("a coroutine's deferred functions run last first, however it ends", function()
  local body = bt.Coroutine(function(actor, bb)
    for _, name in ipairs({ "first", "second" }) do
      bt.Defer(function()
        note(actor, name)
      end)
    end
    bt.Yield()
    assert(not bb.broken)
  end)
  play(body, {
    on_error = scripted.on_error,
    "running",
    "second first > success",
    "running",
    call("Halt", "second first"),
    scripted.set("broken", true),
    "running",
    "second first ! > error",
  })
end)

if _VERSION == "Lua 5.4" then
  test("a halt closes a coroutine's variables, and an agent can be closed", function()
    local closed = assert(load([[
      local bt, closed = ..., false
      do
        local agent <close> = bt.Coroutine(function()
          local guard <close> = setmetatable({}, { __close = function() closed = true end })
          bt.Sleep(10)
        end):Spawn()
        agent:Tick()
        assert(not closed)
      end
      return closed
    ]]))(bt)
    equal(closed, true)
  end)
end

test("Sleep, Yield and Await outside a coroutine name the leaf", function()
  for name, argument in pairs({ Sleep = 1, Yield = 1, Await = "x" }) do
    local agent = bt.Do("nap", function()
      bt[name](argument)
    end):Spawn()
    spec.raises(function()
      agent:Tick()
    end, "nap", "Coroutine")
  end
end)

test("a coroutine that awaits in a loop gets each event once, in order", function()
  local listener = bt.Coroutine(function(actor)
    while true do
      note(actor, bt.Await("word"))
    end
  end)
  play(listener, {
    send("word", "a"),
    send("other", "x"),
    send("word", "b"),
    "a b > running",
    "running",
    send("word", "c"),
    "c > running",
  })
end)

test("an event is visible throughout the next tick, and then dropped", function()
  local tree = bt.Sequencer({ bt.Received("hit", "damage"), bt.Received("hit"), bt.WaitFor("hit") })
  play(tree, {
    "failure",
    send("hit", 1),
    send("hit", 2),
    "success",
    function(agent)
      equal(agent.blackboard.damage, 2)
    end,
    "failure",
  })
end)

test("an event sent during a tick is seen in the next one", function()
  local shout = bt.Limiter(1):Add(bt.Do(function()
    bt.Self():Send("echo")
  end))
  play(bt.Sequencer({ bt.AlwaysSucceeder():Add(shout), bt.Received("echo") }), {
    "failure",
    "success",
    "failure",
  })
end)

test("WaitFor runs until its event, and stores the payload", function()
  local door = {}
  play(bt.Sequencer({ bt.Wait(1), bt.WaitFor("open", "door") }), {
    send("open", "too early"),
    "running",
    "running",
    send("shut"),
    "running",
    send("open", door),
    "success",
    function(agent)
      assert(agent.blackboard.door == door)
    end,
  })
end)

test("Set stores its value as given, and Compute an expression's value", function()
  local list = {}
  local agent = bt.Sequencer()
    :Add(bt.Set("text", "a + 1"), bt.Set("list", list), bt.Set("no", false), bt.Set("gone", nil))
    :Add(bt.Compute("sum", "max(a, 2) * 3 // 2"), bt.Compute("big", "a > 1 and 'yes'"))
    :Spawn(nil, { blackboard = { a = 5, gone = 1 } })
  equal(agent:Tick(), "success")
  local bb = agent.blackboard
  equal({ bb.text, bb.no, bb.sum, bb.big, bb:Has("gone") }, { "a + 1", false, 7, "yes", false })
  assert(bb.list == list)
end)

test("Check follows the blackboard, and names an unset key that it cannot compare", function()
  local agent = bt.Check("hp < 25"):Spawn()
  spec.raises(function()
    agent:Tick()
  end, "hp")
  agent.blackboard.hp = 25
  equal(agent:Tick(), "failure")
  agent.blackboard.hp = 24.5
  equal(agent:Tick(), "success")
end)

local Toggle = bt.Define("Toggle", {
  start = function(node, actor)
    node.memory = (node.memory or 0) % node:Count() + 1
    node.state = node.args[1] .. node.memory
    note(actor, node.state .. "+")
  end,
  tick = function(node)
    return node:Tick(node.memory)
  end,
  stop = function(node, actor, _, outcome)
    note(actor, node.state .. ":" .. outcome)
  end,
})

test("a custom node's state is for one run, and its memory lasts until Reset", function()
  play(Toggle("t"):Add(P("a", "S"), A("b", "R"), P("c", "F")), {
    "t1+ a t1:success > success",
    "t2+ b+ b > running",
    call("Halt", "b:halted t2:halted"),
    "t3+ c t3:failure > failure",
    "t1+ a t1:success > success",
    call("Reset"),
    "t1+ a t1:success > success",
  })
end)

test("a custom node's running children are halted when it ends, or when it asks", function()
  local Once = bt.Define("Once", {
    tick = function(node, actor)
      node:Tick(1)
      node:Tick(2)
      node:Tick(3)
      node:Halt(2)
      note(actor, ("%s,%s,%s"):format(node:Status(1), node:Status(2), tostring(node:Refused(3))))
      return true
    end,
  })
  play(Once():Add(A("a", "R"), A("b", "R"), A("c", "R"):When("false")), {
    "a+ a b+ b b:halted running,waiting,true a:halted > success",
  })
end)

test("a custom node cannot tick a child twice in one tick", function()
  local Twice = bt.Define("Twice", {
    tick = function(node)
      node:Tick(1)
      return node:Tick(1)
    end,
  })
  play(Twice():Add(P("a", "S")), { on_error = scripted.on_error, "a ! > error" })
end)

test("a custom leaf sees events", function()
  local Hear = bt.Define("Hear", {
    children = "none",
    tick = function(node)
      return node:Received(node.args[1]) and true or false
    end,
  })
  play(Hear("bell"), { "failure", send("bell"), "success" })
end)

test("ForEach runs its child for one item a tick, and stops at a failure", function()
  local visit = bt.Action(function(actor, bb)
    note(actor, bb.post)
    return bb.post ~= "pit"
  end)
  play(bt.ForEach("posts", "post"):Add(bt.Sequencer({ visit, P("stay", "RS") })), {
    blackboard = { posts = { "gate", "wall" } },
    "gate stay > running",
    "stay > running",
    "wall stay > success",
    scripted.set("posts", { "pit", "gate" }),
    "pit > failure",
    scripted.set("posts", {}),
    "success",
  })
end)

test("ForEach starts at the first item after a halt, and says when it has no list", function()
  local tree = bt.ForEach("posts", "post"):Add(bt.Do(function(actor, bb)
    note(actor, bb.post)
  end))
  play(tree, { blackboard = { posts = { "a", "b" } }, "a > running", call("Halt"), "a > running" })
  spec.raises(function()
    tree:Spawn():Tick()
  end, "ForEach", '"posts" must hold a list')
end)

test("ForEach can resume at the interrupted item, until it ends or is reset", function()
  local tree = bt.ForEach("posts", "post", { resume_after_halt = true })
    :Add(bt.Do(function(actor, bb)
      note(actor, bb.post)
    end))
  play(tree, {
    blackboard = { posts = { "a", "b" } },
    "a > running",
    call("Halt"),
    "b > success",
    "a > running",
    call("Reset"),
    "a > running",
  })
end)
