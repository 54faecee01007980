local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, play = spec.test, scripted.play
local A, P, C = scripted.hooked, scripted.plain, scripted.condition
local set, call = scripted.set, scripted.call

test("empty sequencers and Parallel succeed, and empty selectors fail", function()
  for _, kind in ipairs({ "Sequencer", "ReactiveSequencer", "RandomSequencer", "Parallel" }) do
    play(bt[kind](), { "success" })
  end
  for _, kind in ipairs({ "", "Reactive", "Priority", "Random", "OnOff" }) do
    play(bt[kind .. "Selector"](), { "failure" })
  end
end)

test(
  "Sequencer chains instant children, resumes at the running one and then starts afresh",
  function()
    play(bt.Sequencer({ P("a", "S"), P("b", "RS"), P("c", "SF"), P("d", "S") }), {
      "a b > running",
      "b c d > success",
      "a b c > failure",
      "a b c > failure",
    })
  end
)

test("Sequencer starts afresh after a halt", function()
  play(bt.Sequencer({ P("a", "S"), A("b", "R") }), {
    "a b+ b > running",
    call("Halt", "b:halted"),
    "a b+ b > running",
  })
end)

test("Sequencer with step runs one child a tick", function()
  play(bt.Sequencer({ step = true, P("a", "S"), P("b", "RS"), P("c", "S") }), {
    "a > running",
    "b > running",
    "b > running",
    "c > success",
    "a > running",
  })
end)

test("Sequencer with resume_after_failure goes on at the child that failed", function()
  play(bt.Sequencer({ resume_after_failure = true, P("a", "S"), P("b", "FRS"), P("c", "S") }), {
    "a b > failure",
    "b > running",
    call("Halt"),
    "a b c > success",
    "a b c > success",
  })
end)

test(
  "Sequencer with resume_after_halt goes on at the child that was halted, until Reset",
  function()
    play(bt.Sequencer({ resume_after_halt = true, P("a", "S"), A("b", "RFR") }), {
      "a b+ b > running",
      call("Halt", "b:halted"),
      "b+ b b:failure > failure",
      "a b+ b > running",
      call("Reset", "b:halted"),
      "a b+ b > running",
    })
  end
)

test("Selector stops at the first success and resumes at the running child", function()
  play(bt.Selector({ P("a", "F"), P("b", "RFS"), P("c", "F") }), {
    "a b > running",
    "b c > failure",
    "a b > success",
  })
end)

test("without fallback, the first eligible child of every selector is final", function()
  for _, kind in ipairs({ "", "Reactive", "Priority", "Random", "OnOff" }) do
    local children = { P("a", "S"):When("false"), P("b", "F"), P("c", "S"):Weight(1e-12) }
    play(bt[kind .. "Selector"]({ fallback = false }):Add(children[1], children[2], children[3]), {
      "b > failure",
    })
  end
end)

test("a child is ineligible when it, or a chain of decorators on it, refuses to start", function()
  local a = P("a", "S")
  for _, refuser in ipairs({
    a:When("false"),
    a:Chance(0),
    a:While("false"),
    bt.Decorator("false"):Add(a),
    bt.Limiter(0):Add(a),
    bt.Timeout(5):Add(bt.Cooldown(1):Add(a:When("false"))),
  }) do
    play(bt.Selector({ fallback = false, refuser, P("b", "S") }), { "b > success" })
  end
  play(bt.Selector({ fallback = false, bt.Cooldown(5):Add(a), P("b", "S") }), {
    "a > success",
    "b > success",
  })
end)

test("a composite whose child refuses has itself started, and so is eligible", function()
  local inner = bt.Sequencer({ P("a", "S"):When("false") })
  play(bt.Selector({ fallback = false, inner, P("b", "S") }), { "failure" })
end)

test("a guard that stops a running child is that child's failure, not a refusal", function()
  play(bt.Selector({ fallback = false, A("a", "R"):While("not stop"), P("b", "S") }), {
    "a+ a > running",
    set("stop", true),
    "a:halted > failure",
  })
end)

test("ReactiveSequencer halts the later child after an earlier one fails or runs", function()
  play(bt.ReactiveSequencer({ P("a", "SSRSF"), A("b", "R") }), {
    "a b+ b > running",
    "a b > running",
    "a b:halted > running",
    "a b+ b > running",
    "a b:halted > failure",
  })
end)

test("ReactiveSequencer lets an earlier hooked action pass without halting the later", function()
  play(bt.ReactiveSequencer({ A("a", "S"), A("b", "R") }), {
    "a+ a a:success b+ b > running",
    "a+ a a:success b > running",
  })
end)

test(
  "ReactiveSelector halts the old branch once a plain leaf answers success or running",
  function()
    play(bt.ReactiveSelector({ P("a", "FFRFS"), A("b", "R") }), {
      "a b+ b > running",
      "a b > running",
      "a b:halted > running",
      "a b+ b > running",
      "a b:halted > success",
    })
  end
)

test(
  "ReactiveSelector halts the old branch before a start hook, and restarts it on failure",
  function()
    play(
      bt.ReactiveSelector({ A("a", "F"):When("go"), bt.Sequencer({ P("b", "S"), A("c", "R") }) }),
      {
        "b c+ c > running",
        set("go", true),
        "c:halted a+ a a:failure b c+ c > running",
      }
    )
  end
)

test("ReactiveSelector halts the old branch before a coroutine's body", function()
  local body = bt.Coroutine(function(actor)
    scripted.note(actor, "body")
    bt.Yield()
  end)
  play(bt.ReactiveSelector({ body:When("go"), A("b", "R") }), {
    "b+ b > running",
    set("go", true),
    "b:halted body > running",
  })
end)

test("nested reactive selectors all halt their old branch before a start hook", function()
  local inner = bt.ReactiveSelector({ bt.Fail(), A("a", "R"):When("go") })
  play(bt.ReactiveSelector({ bt.Sequencer({ P("p", "S"), inner }), A("b", "R") }), {
    "p b+ b > running",
    set("go", true),
    "p b:halted a+ a > running",
  })
end)

test("halts go from the leaves upward, left to right", function()
  local Wrap = bt.Define("Wrap", {
    tick = function(node)
      return node:Tick(1)
    end,
    stop = function(node, actor, _, outcome)
      scripted.note(actor, node.args[1] .. ":" .. outcome)
    end,
  })
  play(Wrap("top"):Add(bt.Parallel({ Wrap("left"):Add(A("a", "R")), A("b", "R") })), {
    "a+ a b+ b > running",
    call("Halt", "a:halted left:halted b:halted top:halted"),
  })
end)

test("PrioritySelector goes from the highest score down, ties in the order added", function()
  local tree = bt.PrioritySelector()
    :Add(P("low", "F"):Priority(-1), P("zero", "F"), P("x", "F"):Priority("n"))
    :Add(bt.Inverter():Add(P("y", "S"):Priority(function()
      return 2
    end)))
  play(tree, {
    blackboard = { n = 2 },
    "x y zero low > failure",
    set("n", -5),
    "y zero low x > failure",
  })
end)

test("PrioritySelector keeps the order that it scored at its start", function()
  local tree = bt.PrioritySelector()
    :Add(P("a", "RF"):Priority(3), P("b", "F"):Priority(2), P("c", "F"):Priority("n"))
  play(tree, { blackboard = { n = 1 }, "a > running", set("n", 9), "a b c > failure" })
end)

test("reactive PrioritySelector scores on every tick and pre-empts", function()
  local tree = bt.PrioritySelector({ reactive = true })
    :Add(A("eat", "R"):Priority("hunger"), A("rest", "R"):Priority(5))
  play(tree, {
    blackboard = { hunger = 1 },
    "rest+ rest > running",
    "rest > running",
    set("hunger", 9),
    "rest:halted eat+ eat > running",
    set("hunger", 0),
    "eat:halted rest+ rest > running",
  })
end)

test("OnOffSelector runs each child once before any repeats", function()
  play(bt.OnOffSelector({ P("a", "S"), P("b", "S"), P("c", "S") }), {
    "a > success",
    "b > success",
    "c > success",
    "a > success",
  })
end)

test("OnOffSelector clears its marks when no unmarked child is eligible", function()
  play(bt.OnOffSelector({ P("a", "S"), P("b", "S"):When("open"), P("c", "S") }), {
    "a > success",
    "c > success",
    "a > success",
    set("open", true),
    "b > success",
    "c > success",
  })
end)

test("OnOffSelector's marks outlast a halt but not Reset", function()
  play(bt.OnOffSelector({ A("a", "R"), A("b", "R"), A("c", "R") }), {
    "a+ a > running",
    "a > running",
    call("Halt", "a:halted"),
    "b+ b > running",
    call("Reset", "b:halted"),
    "a+ a > running",
  })
end)

test("OnOffSelector falls back on failure and ticks no child twice", function()
  play(bt.OnOffSelector({ P("a", "F"), P("b", "F") }), { "a b > failure", "a b > failure" })
end)

test("LoopSequencer goes back on the tick after its last child, and ends by failure", function()
  play(bt.LoopSequencer({ P("a", "S"), P("b", "SRSF") }), {
    "a b > running",
    "a b > running",
    "b > running",
    "a b > failure",
  })
end)

test("Parallel ticks only unfinished children, and by default needs them all", function()
  play(bt.Parallel({ P("a", "S"), P("b", "RS"), P("c", "RRS") }), {
    "a b c > running",
    "b c > running",
    "c > success",
    "a b c > success",
  })
end)

test("Parallel decides after each child, and halts the rest in order", function()
  play(bt.Parallel({ succeed = 1, A("a", "R"), P("b", "RS"), A("c", "R") }), {
    "a+ a b c+ c > running",
    "a b a:halted c:halted > success",
  })
end)

test("Parallel fails at its count of failures, or when success is out of reach", function()
  play(bt.Parallel({ succeed = 1, fail = 2, P("a", "F"), P("b", "RF"), A("c", "R") }), {
    "a b c+ c > running",
    "b c:halted > failure",
  })
  play(bt.Parallel({ succeed = 1, fail = "all", P("a", "F"), P("b", "F"), P("c", "RF") }), {
    "a b c > running",
    "c > failure",
  })
  play(bt.Parallel({ succeed = 2, fail = "all", P("a", "F"), P("b", "F"), P("c", "S") }), {
    "a b > failure",
  })
end)

test("Parallel's counts may be expressions", function()
  play(bt.Parallel({ succeed = "n", P("a", "S"), P("b", "S"), P("c", "S") }), {
    blackboard = { n = 2 },
    "a b > success",
  })
end)

test("Race ends with the status of the first child to finish", function()
  play(bt.Race({ A("a", "R"), P("b", "RFS") }), {
    "a+ a b > running",
    "a b a:halted > failure",
    "a+ a b a:halted > success",
  })
end)

test("StateMachine takes at most one transition a tick, then ticks the new state", function()
  local machine = bt.StateMachine()
    :State("one", A("a", "R"))
    :State("two", A("b", "R"))
    :State("three", A("c", "R"))
    :Transition("one", "two", "go")
    :Transition("one", "three", "go")
    :Transition("two", "three", "go")
  play(machine, {
    "a+ a > running",
    set("go", true),
    "a:halted b+ b > running",
    "b:halted c+ c > running",
    call("Halt", "c:halted"),
    set("go", false),
    "a+ a > running",
  })
end)

test("StateMachine may leave its first state before ticking it", function()
  local machine = bt.StateMachine():State("one", A("a", "R")):State("two", A("b", "R"))
  play(machine:Transition("one", "two", "true"), { "b+ b > running" })
end)

test("a transition from any state that holds in its target stays, and looks no further", function()
  local machine = bt.StateMachine()
    :State("calm", A("a", "R"))
    :State("flee", A("b", "R"))
    :Transition("*", "flee", "afraid")
    :Transition("flee", "calm", "true")
  play(machine, {
    "a+ a > running",
    set("afraid", true),
    "a:halted b+ b > running",
    "b > running",
    set("afraid", false),
    "b:halted a+ a > running",
  })
end)

test("a finished state is followed, or restarted, on the next tick; a final one ends", function()
  local machine = bt.StateMachine()
    :State("try", P("a", "FS"))
    :State("stay", P("b", "SF"))
    :State("done", P("c", "RF"), { final = true })
    :OnSuccess("try", "stay")
    :OnFailure("stay", "done")
  play(machine, {
    "a > running",
    "a > running",
    "b > running",
    "b > running",
    "c > running",
    "c > failure",
    "a > running",
  })
end)

test("machines nest, and a transition's test may be a node", function()
  local inner = bt.StateMachine():State("x", A("x", "R")):State("y", A("y", "R"))
  inner:Transition("x", "y", C("c", "FS"))
  local outer = bt.StateMachine():State("in", bt.Sequencer({ inner })):State("out", A("z", "R"))
  play(outer:Transition("in", "out", bt.Received("leave")), {
    "c x+ x > running",
    "c x:halted y+ y > running",
    scripted.send("leave"),
    "y:halted z+ z > running",
  })
end)
