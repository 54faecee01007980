local bt = require("tickwood")
local spec = require("support.spec")
local testing = require("tickwood.testing")

local function guard()
  return bt.ReactiveSelector("guard")
    :Add(
      testing
        .Action("attack", { bt.RUNNING, true })
        :When(testing.Condition("sees", { false, true }))
    )
    :Add(testing.Action("patrol", bt.RUNNING))
    :Add(testing.Action("sleep", true))
end

spec.test(
  "a scripted leaf gives its answers in turn to each agent, and repeats the last",
  function()
    local leaf = testing.Action("a", { bt.RUNNING, false, true })
    local first, second = leaf:Spawn(), leaf:Spawn()
    spec.equal(
      { first:Tick(), first:Tick(), second:Tick(), first:Tick(), first:Tick() },
      { "running", "failure", "running", "success", "success" }
    )
  end
)

spec.test("the log has each start and stop, and not a refusal", function()
  spec.equal(testing.Start(guard()):Tick(3):Log(), {
    "guard started",
    "patrol started",
    "attack started",
    "patrol halted",
    "attack succeeded",
    "guard succeeded",
  })
end)

spec.test("true assertions pass, and chain", function()
  local run = testing.Start(guard()):Tick(2)
  run:AssertRan("patrol"):AssertRan("attack", 1):AssertNotRan("sleep"):AssertHalted("patrol", 1)
  run:AssertOrder("patrol", "attack"):AssertRunning("attack"):AssertStatus(bt.RUNNING)
  spec.equal({ run:Count("patrol"), run:Clear():Count("patrol") }, { 1, 0 })
end)

spec.test("each false assertion fails at the caller's line, with a reason and a drawing", function()
  local run = testing.Start(guard()):Tick(2)
  for message, call in pairs({
    ["`sleep` was never reached"] = function()
      run:AssertRan("sleep")
    end,
    ["2 time(s), not 1"] = function()
      run:AssertRan("attack", 2)
    end,
    ["0 time(s), not 1"] = function()
      run:AssertNotRan("attack")
    end,
    ["to have halted"] = function()
      run:AssertHalted("attack")
    end,
    ["started after `attack`"] = function()
      run:AssertOrder("attack", "patrol")
    end,
    ["pre-empted by `attack`"] = function()
      run:AssertRunning("patrol")
    end,
    ['"success", not "running"'] = function()
      run:AssertStatus("success")
    end,
    ["within 5 ticks"] = function()
      testing.Start(guard()):Until("sleep", 5)
    end,
  }) do
    spec.raises(call, "testing_test.lua:", message, "1. ReactiveSelector")
  end
end)

spec.test("a misspelt name or a wrong argument never passes", function()
  local run = testing.Start(guard())
  for message, call in pairs({
    atack = function()
      run:AssertNotRan("atack")
    end,
    ["with a colon"] = function()
      run.AssertRan("attack")
    end,
    ["the name must be"] = function()
      run:AssertOrder()
    end,
    ["whole number"] = function()
      run:Tick(0.5)
    end,
    ["answer 2 must be true or false"] = function()
      testing.Condition("c", { true, bt.RUNNING })
    end,
    ["answer 1 must be"] = function()
      testing.Action("a", {})
    end,
    ['did you mean "sees"'] = function()
      testing.Start(guard(), { replace = { ses = true } })
    end,
    ["time never passes"] = function()
      testing.Start(guard(), { dt = 0 }):Advance(1)
    end,
  }) do
    spec.raises(call, "testing_test.lua:", message)
  end
end)

spec.test("Advance ends on time, whatever dt is", function()
  for _, dt in ipairs({ 1 / 60, 0.1, 0.7 }) do
    local run = testing.Start(bt.Wait(3), { dt = dt }):Tick()
    run:Advance(2.9):AssertStatus("running"):Advance(0.1):AssertStatus("success")
  end
end)

spec.test("Until stops at a start, at a function's word, or at the end", function()
  local tree = bt.Sequencer():Add(bt.Wait(2), bt.WaitFor("go", "n"):Name("b"), bt.Wait(4))
  local run = testing.Start(tree):Until("b")
  spec.equal(run.agent:Time(), 3)
  run:Send("go", 5):Until(function()
    return run.blackboard.n == 5
  end)
  spec.equal(run.agent:Time(), 4)
  spec.equal(run:Until().agent:Time(), 8)
end)

spec.test("the log outlasts the trace, or says that it has not", function()
  local run = testing.Start(testing.Action("a", true)):Tick(20000):AssertRan("a", 20000)
  for _ = 1, 20000 do
    run.agent:Tick()
  end
  spec.raises(function()
    run:AssertRan("a")
  end, "left the trace unread")
end)

spec.test(
  "replace stands in for leaves and tests, keeps modifiers, and leaves the tree alone",
  function()
    local function needs_the_game()
      error("no game")
    end
    local sees = bt.Condition("sees", needs_the_game)
    local tree = bt.Sequencer()
      :Add(bt.Do("aim", needs_the_game):When(sees), bt.Do("fire", needs_the_game))
    local run =
      testing.Start(tree, { replace = { sees = { false, true }, aim = true, fire = bt.Wait(1) } })
    run:Tick():AssertNotRan("aim"):Tick():AssertRan("aim"):AssertRunning("fire")
    spec.raises(function()
      tree:Spawn():Tick()
    end, "no game")
  end
)

spec.test("after a reload the log starts afresh, in the new tree's names", function()
  local run =
    testing.Start(bt.Sequencer("s"):Add(testing.Action("a", true), bt.Idle():Name("old"))):Tick()
  run.agent:Reload(bt.Sequencer("s"):Add(testing.Action("new", bt.RUNNING)))
  run:Tick():AssertRan("new", 1)
  spec.equal(run:Log(), { "new started" })
end)

spec.test("a run that began before Clear or a reload is still seen to stop", function()
  local tree = bt.Sequencer():Add(bt.Wait(2):Name("a"))
  local run = testing.Start(tree):Tick()
  run.agent:Reload(tree:Add(bt.Idle()))
  run:Tick():AssertNotRan("a"):Clear().agent:Halt()
  run:AssertHalted("a", 1)
end)

spec.test("a state is replaced by the name that assertions know it by", function()
  local machine = bt.StateMachine():State("hunt", bt.Idle()):State("rest", bt.Idle())
  local run = testing.Start(machine:OnFailure("hunt", "rest"), { replace = { hunt = false } })
  spec.equal(run:Tick(2):Log(), { "hunt started", "hunt failed", "rest started" })
end)

spec.test("replace takes the paths that assertions take, and a Service's function", function()
  local step, looks = bt.Idle():Name("step"), 0
  local tree = bt.Service(1, error):Name("look"):Add(
    bt.Sequencer():Add(bt.Sequencer("out"):Add(step), bt.Sequencer("back"):Add(step))
  )
  local function look()
    looks = looks + 1
  end
  local run = testing.Start(tree, { replace = { ["out/step"] = true, look = { fn = look } } })
  run:Tick(2):AssertStatus("success", "out/step"):AssertRunning("back/step")
  spec.equal(looks, 2)
end)
