local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, play = spec.test, scripted.play
local A, P, C = scripted.hooked, scripted.plain, scripted.condition
local set, call = scripted.set, scripted.call

local function expect(key, value)
  return function(agent)
    spec.equal(agent.blackboard:Get(key), value, key)
  end
end

test("When is checked once, before the node starts", function()
  play(A("a", "RS"):When(C("c", "FSF")), {
    "c > failure",
    "c a+ a > running",
    "a a:success > success",
    "c > failure",
  })
end)

test("While and Decorator are checked before every tick, and halt the node", function()
  local a, c = A("a", "R"), C("c", "FSSF")
  for _, tree in ipairs({ a:While(c), bt.Decorator(c):Add(a) }) do
    play(tree, { "c > failure", "c a+ a > running", "c a > running", "c a:halted > failure" })
  end
end)

test("modifiers are checked in the order written", function()
  play(P("a", "S"):While(C("x", "S")):When(C("y", "SF")):When(C("z", "S")), {
    "x y z a > success",
    "x y > failure",
  })
end)

test("a test may be a function, an expression, a Check or a Received", function()
  local function is_open(_, bb)
    return bb.open
  end
  for _, condition in ipairs({ is_open, "open", bt.Check("open"), bt.Received("opened") }) do
    play(P("a", "S"):When(condition), {
      "failure",
      set("open", 0),
      scripted.send("opened"),
      "a > success",
    })
  end
end)

test("PauseWhile answers running and keeps the node's place", function()
  play(bt.Sequencer({ P("a", "S"), A("b", "RS") }):PauseWhile("stunned"), {
    "a b+ b > running",
    set("stunned", true),
    "running",
    "running",
    set("stunned", false),
    "b b:success > success",
  })
end)

test("a node that is paused from the first does not start, and so gets no stop", function()
  play(A("a", "R"):PauseWhile("true"), { "running", call("Halt", "") })
end)

test("a paused node is still halted", function()
  play(A("a", "R"):PauseWhile("stunned"), {
    "a+ a > running",
    set("stunned", true),
    "running",
    call("Halt", "a:halted"),
  })
end)

test("PauseWhile stops the running timers below it", function()
  local sleeper = bt.Coroutine(function()
    bt.Sleep(3)
  end)
  for _, timer in ipairs({
    bt.Wait(3),
    bt.Delay(3):Add(bt.Succeed()),
    bt.Inverter():Add(bt.Timeout(3):Add(bt.Idle())),
    sleeper,
  }) do
    play(bt.Sequencer({ timer }):PauseWhile("stunned"), {
      "running",
      "running",
      set("stunned", true),
      { 10, "running" },
      { 10, "running" },
      set("stunned", false),
      "running",
      "success",
    })
  end
end)

test("Inverter, AlwaysSucceeder and AlwaysFailer change results and pass running", function()
  local a = P("a", "RSF")
  play(bt.Inverter():Add(a), { "a > running", "a > failure", "a > success" })
  play(bt.AlwaysSucceeder():Add(a), { "a > running", "a > success", "a > success" })
  play(bt.AlwaysFailer():Add(a), { "a > running", "a > failure", "a > failure" })
end)

test("every decorator but Catch passes an error", function()
  for _, decorator in ipairs({
    bt.Decorator("true"),
    bt.Inverter(),
    bt.AlwaysSucceeder(),
    bt.AlwaysFailer(),
    bt.Repeater(),
    bt.Retry(),
    bt.UntilFailure(),
    bt.Timeout(1),
    bt.Delay(0),
    bt.Cooldown(1),
    bt.Limiter(1),
    bt.Service(1, function() end),
    bt.Scope({}),
  }) do
    play(decorator:Add(A("a", "!")), { on_error = scripted.on_error, "a+ a a:error ! > error" })
  end
end)

test("Repeater makes one pass a tick, ignores failures, and succeeds with the last", function()
  play(bt.Repeater(3):Add(P("a", "SRFF")), {
    "a > running",
    "a > running",
    "a > running",
    "a > success",
  })
end)

test("Repeater without a count goes on until stop_on_failure", function()
  play(bt.Repeater():Add(P("a", "SF")), { "a > running", "a > running", "a > running" })
  for _, repeater in ipairs({
    bt.Repeater({ stop_on_failure = true }),
    bt.Repeater(nil, { stop_on_failure = true }),
    bt.Repeater(5, { stop_on_failure = true }),
  }) do
    play(repeater:Add(P("a", "SF")), { "a > running", "a > failure" })
  end
end)

test("Repeater runs several children as a Sequencer", function()
  play(bt.Repeater(3):Add(P("a", "SFS"), P("b", "RS")), {
    "a b > running",
    "b > running",
    "a > running",
    "a b > success",
  })
end)

test("a count of 0 never runs the child", function()
  play(bt.Repeater(0):Add(P("a", "F")), { "success" })
  play(bt.Retry(0):Add(P("a", "S")), { "failure" })
end)

test("a count is worked out when the node starts", function()
  play(bt.Repeater("n"):Add(P("a", "S")), {
    blackboard = { n = 2 },
    "a > running",
    set("n", 1),
    "a > success",
    "a > success",
  })
end)

test("Retry succeeds with the child, and fails with the last attempt", function()
  play(bt.Retry(2):Add(P("a", "FRFFS")), {
    "a > running",
    "a > running",
    "a > failure",
    "a > running",
    "a > success",
  })
  play(bt.Retry():Add(P("a", "FFS")), { "a > running", "a > running", "a > success" })
end)

test("UntilFailure succeeds when the child fails", function()
  play(bt.UntilFailure():Add(P("a", "SRF")), { "a > running", "a > running", "a > success" })
end)

test("Timeout halts the child at the deadline without ticking it", function()
  play(bt.Timeout(2):Add(A("a", "R")), { "a+ a > running", "a > running", "a:halted > failure" })
  play(bt.Timeout(2):Add(P("a", "RS")), { "a > running", "a > success" })
end)

test("Timeout(0) still gives the child its first tick", function()
  play(bt.Timeout(0):Add(A("a", "R")), { "a+ a > running", { 0, "a:halted > failure" } })
end)

test("Delay waits once a run", function()
  play(bt.Delay(1):Add(P("a", "RS")), { "running", "a > running", "a > success", "running" })
  play(bt.Delay(0):Add(P("a", "S")), { "a > success" })
end)

test("Cooldown begins at success, outlasts a halt, and is cleared by Reset", function()
  play(bt.Cooldown(3):Add(P("a", "FRS")), {
    "a > failure",
    "a > running",
    "a > success",
    "failure",
    call("Halt"),
    "failure",
    "a > success",
    call("Reset"),
    "a > success",
  })
end)

test("Cooldown counts failure and halt only with after = any", function()
  play(bt.Cooldown(2):Add(P("a", "R")), { "a > running", call("Halt"), "a > running" })
  play(bt.Cooldown(2, { after = "any" }):Add(P("a", "FR")), {
    "a > failure",
    "failure",
    "a > running",
    call("Halt"),
    "failure",
    "a > running",
  })
end)

test("Limiter counts successes in the agent's life, until Reset", function()
  play(bt.Limiter(2):Add(P("a", "SFRS")), {
    "a > success",
    "a > failure",
    "a > running",
    call("Halt"),
    "a > success",
    "failure",
    call("Reset"),
    "a > success",
  })
end)

test("Service calls its function before the child, across runs, with the time since", function()
  local service = bt.Service(2, function(actor, _, dt)
    scripted.note(actor, actor.served and ("serve(%g)"):format(dt) or "serve")
    actor.served = true
  end)
  play(service:Add(P("a", "SR")), {
    "serve a > success",
    "a > running",
    "serve(2) a > running",
    { 1.5, "a > running" },
    { 1.5, "serve(3) a > running" },
  })
end)

test("Catch turns an error into failure after the stops, and disturbs nothing outside", function()
  local catch = bt.Catch(function(actor, _, message)
    scripted.note(actor, message:find("b broke", 1, true) and "caught" or message)
  end)
  catch:Add(bt.Parallel({ A("a", "R"), A("b", "R!") }))
  play(bt.Parallel({ A("out", "R"), bt.Selector({ catch, P("next", "R") }) }), {
    "out+ out a+ a b+ b > running",
    "out a b b:error a:halted caught next > running",
  })
  play(bt.Catch():Add(P("a", "ES")), { "a > failure", "a > success" })
end)

test("Scope maps keys for reads and writes, even ones that are set later", function()
  local body = bt.Sequencer({ bt.Check("target ~= nil"), bt.Compute("target", "target + 1") })
  play(bt.Scope({ target = "enemy" }):Add(body), {
    "failure",
    set("enemy", 1),
    "success",
    expect("enemy", 2),
    expect("target", nil),
  })
end)

test("Lua leaves inside a Scope are given its board", function()
  local bump = bt.Do(function(_, bb)
    bb.target, bb.scratch = bb.target + 1, true
  end)
  play(bt.Scope({ target = "enemy" }):Add(bump), {
    blackboard = { enemy = 1 },
    "success",
    expect("enemy", 2),
    expect("scratch", nil),
  })
end)

test("a Scope's unmapped keys are private, inherited or shared", function()
  local body = bt.Sequencer()
    :Add(bt.Compute("seen", "outer or 0"), bt.Set("made", 1), bt.Set("_hidden", 1))
  for mode, expected in pairs({ private = { 0 }, inherit = { 7 }, share = { 7, 1 } }) do
    play(bt.Scope({ seen = "seen" }, { unmapped = mode }):Add(body), {
      blackboard = { outer = 7 },
      "success",
      expect("seen", expected[1]),
      expect("made", expected[2]),
      expect("_hidden", nil),
    })
  end
end)
