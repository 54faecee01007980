local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, equal, play = spec.test, spec.equal, scripted.play
local A, P = scripted.hooked, scripted.plain
local set, send, call = scripted.set, scripted.send, scripted.call
local expect = scripted.expect

local function swing(script)
  return A("swing", script or "RRRS"):Uninterruptible()
end

local function held(child)
  return bt.Hold(function(actor)
    scripted.note(actor, "take")
    return "token"
  end, function(actor, _, _, outcome)
    scripted.note(actor, "give:" .. outcome)
  end):Add(child)
end

local function preempted(branch)
  return bt.ReactiveSelector({ A("flee", "R"):When("hurt"), branch })
end

test("a pre-empted swing ends, then its claim goes, and then the new branch starts", function()
  play(preempted(held(bt.Sequencer({ swing(), A("taunt", "R") }))), {
    "take swing+ swing > running",
    set("hurt", true),
    "swing > running",
    set("hurt", false),
    "swing > running",
    "swing swing:success give:halted > running",
    "flee+ flee > running",
    "flee > running",
  })
end)

test("a guard's failure waits, and stands though the guard holds again", function()
  for _, guarded in ipairs({ swing():While("near"), bt.Decorator("near"):Add(swing()) }) do
    play(bt.Selector({ guarded, P("next", "S") }), {
      blackboard = { near = true },
      "swing+ swing > running",
      set("near", false),
      "swing > running",
      set("near", true),
      "swing > running",
      "swing swing:success > running",
      "next > success",
    })
  end
end)

test("a ReactiveSequencer's failure waits", function()
  play(bt.ReactiveSequencer({ bt.Check("not far"), swing("RRF") }), {
    "swing+ swing > running",
    set("far", true),
    "swing > running",
    set("far", false),
    "swing swing:failure > running",
    "failure",
  })
end)

test("a Timeout fails after the swing, whatever the swing answers", function()
  play(bt.Timeout(1):Add(swing("RRS")), {
    "swing+ swing > running",
    "swing > running",
    "swing swing:success > running",
    "failure",
  })
end)

test("a Race ticks the swing once in each tick, before or after the winner", function()
  play(bt.Race({ swing(), P("win", "RS"), A("other", "R") }), {
    "swing+ swing win other+ other > running",
    "swing win other:halted > running",
    "swing > running",
    "swing swing:success > running",
    "success",
  })
  play(bt.Parallel({ P("lose", "RF"), swing("RRS"), A("b", "RS"):Uninterruptible() }), {
    "lose swing+ swing b+ b > running",
    "lose swing b b:success > running",
    "swing swing:success > running",
    "failure",
  })
end)

test("a transition is taken once, and its state starts after the swing", function()
  local machine = bt.StateMachine():State("fight", swing("RRS")):State("rest", A("rest", "R"))
  machine:Transition("fight", "rest", bt.Received("toggle"))
  machine:Transition("rest", "fight", bt.Received("toggle"))
  play(machine, {
    "swing+ swing > running",
    send("toggle"),
    "swing > running",
    "swing swing:success > running",
    "rest+ rest > running",
    "rest > running",
  })
end)

test("a custom node's halt waits, and so does its answer", function()
  local Quit = bt.Define("Quit", {
    tick = function(node, _, bb)
      if not bb.quit then
        return node:Tick(1)
      end
      node:Halt(1)
      return node:Count() == 1 or node:Tick(2)
    end,
    stop = function(_, actor, _, outcome)
      scripted.note(actor, "quit:" .. outcome)
    end,
  })
  play(Quit():Add(swing("RRS")), {
    "swing+ swing > running",
    set("quit", true),
    "swing > running",
    set("quit", false),
    "swing swing:success > running",
    "quit:success > success",
  })
  play(Quit():Add(swing("RRS"), P("b", "F")), {
    "swing+ swing > running",
    set("quit", true),
    "swing > running",
    "swing swing:success > running",
    "b quit:failure > failure",
  })
end)

test("OnHalt halts at once, and runs its clean-up under the claim", function()
  play(preempted(held(A("sit", "R"):OnHalt(A("stand", "RF")))), {
    "take sit+ sit > running",
    set("hurt", true),
    "sit:halted stand+ stand > running",
    "stand stand:failure give:halted > running",
    "flee+ flee > running",
  })
end)

test(
  "a clean-up runs for the node's own guard, and not for a run that ends or never starts",
  function()
    local sit = A("sit", "RSR"):OnHalt(P("stand", "S")):While("tired")
    play(sit, {
      "failure",
      set("tired", true),
      "sit+ sit > running",
      "sit sit:success > success",
      "sit+ sit > running",
      set("tired", false),
      "sit:halted stand > running",
      "failure",
    })
  end
)

test("clean-ups run from the leaves upward, after a swing", function()
  local inner = swing("RS"):OnHalt(P("first", "RS")):OnHalt(P("second", "S"))
  play(preempted(bt.Sequencer({ inner }):OnHalt(P("third", "S"))), {
    "swing+ swing > running",
    set("hurt", true),
    "swing swing:success first > running",
    "first second third > running",
    "flee+ flee > running",
  })
end)

test("a wind-down may have one inside it", function()
  local combo = bt.Selector({ bt.Timeout(2):Add(swing()), P("recover", "S") }):Uninterruptible()
  play(preempted(combo), {
    "swing+ swing > running",
    set("hurt", true),
    "swing > running",
    "swing > running",
    "swing swing:success > running",
    "recover > running",
    "flee+ flee > running",
  })
end)

test("Priority and a refusal come up through OnHalt", function()
  local tidy = P("tidy", "S")
  local low, high = P("low", "S"):Priority(1), P("high", "S"):Priority(2):When("ok"):OnHalt(tidy)
  play(bt.PrioritySelector({ low, high, fallback = false }), {
    "low > success",
    set("ok", true),
    "high > success",
  })
end)

test("events wait for the tree, and clocks run", function()
  local tree = bt.ReactiveSelector({
    bt.Sequencer({ A("flee", "S"), bt.WaitFor("order", "order") }):When("hurt"),
    swing(),
  })
  play(tree, {
    "swing+ swing > running",
    set("hurt", true),
    "swing > running",
    send("order", 7),
    "swing > running",
    "swing swing:success > running",
    expect("order", nil),
    "flee+ flee flee:success > success",
    expect("order", 7),
    function(agent)
      equal(agent:Time(), 5)
    end,
  })
end)

test("what winds down hears the event that it waits for", function()
  play(preempted(bt.WaitFor("landed"):Uninterruptible()), {
    "running",
    set("hurt", true),
    "running",
    "running",
    send("landed"),
    "running",
    "flee+ flee > running",
  })
end)

test("the event that caused the halt is seen once by each node", function()
  local function listener(name)
    return bt.LoopSequencer({ bt.WaitFor("hit"), P(name, "S") })
  end
  local flinch = bt.ReactiveSequencer({ bt.Received("hit"), A("flinch", "S") })
  local body = bt.Repeater():Add(bt.ReactiveSelector({ flinch, swing("RRS") }))
  play(bt.Parallel({ listener("before"), body, listener("after") }), {
    "swing+ swing > running",
    send("hit"),
    "before swing > running",
    "swing swing:success > running",
    "flinch+ flinch flinch:success after > running",
  })
end)

test("Halt, Reset and Destroy stop everything at once, with no clean-up", function()
  for _, method in ipairs({ "Halt", "Reset", "Destroy" }) do
    local tree = preempted(held(swing():OnHalt(P("tidy", "S"))))
    play(tree, { "take swing+ swing > running", call(method, "swing:halted give:halted") })
    play(tree, {
      "take swing+ swing > running",
      set("hurt", true),
      "swing > running",
      call(method, "swing:halted give:halted"),
    })
  end
end)

test("a gentle Halt winds down, and the tree then starts afresh", function()
  play(held(swing("RRSR"):OnHalt(P("tidy", "S"))), {
    "take swing+ swing > running",
    function(agent, actor)
      agent:Halt({ gently = true })
      equal(scripted.drain(actor), "")
    end,
    "swing > running",
    "swing swing:success tidy give:halted > running",
    "take swing+ swing > running",
  })
  spec.raises(function()
    bt.Idle():Spawn():Halt({ gentle = true })
  end, "wind_down_test.lua", "gently")
end)

test("an error in a wind-down stops everything once, unless a Catch has it", function()
  local function branch()
    return held(swing("RR!"):OnHalt(P("tidy", "S")))
  end
  local opening = { "take swing+ swing > running", set("hurt", true), "swing > running" }
  local function steps(...)
    return { on_error = scripted.on_error, opening[1], opening[2], opening[3], ... }
  end
  play(preempted(branch()), steps("swing swing:error give:error ! > error", "flee+ flee > running"))
  play(
    preempted(bt.Catch():Add(branch())),
    steps("swing swing:error give:error > running", "flee+ flee > running")
  )
end)

test("a save and a reload keep a wind-down and its decision", function()
  local function make()
    local fight = held(bt.Wait(3):Name("swing"):Uninterruptible():OnHalt(P("tidy", "S")))
    return bt.Selector("root"):Add(bt.Timeout(1):Add(fight), P("next", "S"))
  end
  local function move_on(agent)
    agent:Restore(agent:Save())
    scripted.drain(agent.actor)
  end
  local function reload(agent)
    agent:Reload(make())
  end
  for _, between in ipairs({ move_on, reload }) do
    play(make(), {
      "take > running",
      "running",
      between,
      "running",
      between,
      "tidy give:halted > running",
      between,
      "next > success",
    })
  end
end)

test("a reload that takes Uninterruptible away ends the wind-down", function()
  local sword = A("swing", "R")
  play(preempted(sword:Uninterruptible()), {
    "swing+ swing > running",
    set("hurt", true),
    "swing > running",
    function(agent)
      agent:Reload(preempted(sword))
    end,
    "swing:halted > running",
    "flee+ flee > running",
  })
end)

test("Explain tells of a wind-down", function()
  local actor = scripted.actor()
  local agent = preempted(swing()):Spawn(actor):Trace(true)
  agent:Tick()
  agent.blackboard.hurt = true
  agent:Tick()
  spec.contains(agent:Explain("swing"), "`swing` was pre-empted by `flee`", "runs on")
  spec.contains(agent:Explain("flee"), "waits for `swing` to wind down")
  agent:Tick()
  spec.contains(agent:Explain("swing"), "runs on")
  spec.contains(agent:Explain("flee"), "waits for `swing` to wind down")
  equal(agent:Running(), { "swing" })
end)

test("a clean-up is drawn, checked, edited and replaced as a child is", function()
  local cleanup = bt.Sequencer("tidy")
  local tree = bt.Idle():OnHalt(cleanup)
  tree:Spawn()
  cleanup:Add(bt.Wait(1):Name("pause"))
  spec.contains(tree:Draw(), "OnHalt", "pause")
  spec.contains(tree:Replace({ pause = bt.Wait(7) }):Draw(), "Wait(7)")
  cleanup:Add(bt.Inverter())
  spec.raises(function()
    tree:Spawn()
  end, "Inverter", "has no child")
  spec.raises(function()
    bt.Idle():OnHalt(3)
  end, "wind_down_test.lua", "must be a node")
  local loop = bt.Sequencer()
  loop:Add(bt.Idle():OnHalt(loop))
  spec.raises(function()
    loop:Spawn()
  end, "cycle")
end)

test("a swing under a custom node is ticked in the tick of the decision too", function()
  local Restart = bt.Define("Restart", {
    tick = function(node, _, bb)
      if bb.restarts and not bb.near then
        node:Halt(1)
      end
      return node:Tick(1)
    end,
  })
  for restarts, child in pairs({ [false] = swing():While("near"), [true] = swing() }) do
    play(Restart():Add(child), {
      blackboard = { near = true, restarts = restarts },
      "swing+ swing > running",
      set("near", false),
      "swing > running",
      "swing > running",
      "swing swing:success > running",
    })
  end
end)

test("an imported node that is skipped in mid-swing is still skipped afterwards", function()
  local guards = {
    '<Swing _while="near == 1" _onHalted="halts += 1"/>',
    '<BlackboardCheckInt value_A="{near}" value_B="1" return_on_mismatch="SKIPPED"><Swing/>'
      .. "</BlackboardCheckInt>",
  }
  for index, guard in ipairs(guards) do
    local xml = '<root BTCPP_format="4"><BehaviorTree ID="main"><Sequence>%s<Next/></Sequence>'
      .. "</BehaviorTree></root>"
    play(bt.Parse(xml:format(guard), { Swing = swing("RRS"), Next = P("next", "S") }), {
      blackboard = { near = 1, halts = 0 },
      "swing+ swing > running",
      set("near", 0),
      "swing > running",
      set("near", 1),
      "swing swing:success > running",
      "next > success",
      expect("halts", index == 1 and 1 or 0),
    })
  end
end, { "xml" })

test(
  "a machine hears an event that came during a wind-down, and not the one that began it",
  function()
    local function machine(first)
      return bt.StateMachine()
        :State("fight", first)
        :State("rest", A("rest", "R"))
        :State("dead", A("fall", "R"))
        :Transition("*", "dead", bt.Received("killed", "killer"))
        :Transition("fight", "rest", bt.Received("bell"))
        :Transition("rest", "fight", bt.Received("bell"))
    end
    local function reopen(agent)
      agent:Restore(agent:Save())
    end
    local swinging = P("swing", "RRRS"):Uninterruptible()
    local cases = {
      { machine(swinging), send("bell"), "rest+ rest > running" },
      {
        bt.ReactiveSelector({ machine(A("guard", "R")):When("hurt"), swinging }),
        set("hurt", true),
        "guard+ guard > running",
      },
    }
    for _, case in ipairs(cases) do
      local tree, decide, swings = case[1], case[2], "swing > running"
      play(tree, { swings, decide, swings, swings, swings, case[3] })
      for _, between in ipairs({ set("saved", false), reopen }) do
        play(tree, {
          swings,
          decide,
          swings,
          send("killed", "orc"),
          swings,
          between,
          swings,
          "fall+ fall > running",
          expect("killer", "orc"),
        })
      end
    end
  end
)
