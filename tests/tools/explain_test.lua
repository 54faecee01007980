local bt = require("tickwood")
local spec = require("support.spec")

local function idle(name)
  return bt.Idle():Name(name)
end

local function ok(name)
  return bt.Succeed():Name(name)
end

local function no(name)
  return bt.Fail():Name(name)
end

-- Each step is a tick: a dt, or values to write before a tick of 1.
local function ticked(tree, ...)
  local agent = tree:Spawn(nil, { on_error = function() end, seed = 1 }):Trace(true)
  for _, step in ipairs({ ... }) do
    for key, value in pairs(type(step) == "table" and step or {}) do
      agent.blackboard[key] = value
    end
    agent:Tick(tonumber(step) or 1)
  end
  return agent
end

local function says(agent, name, sentence)
  spec.equal(agent:Explain(name):match("[^\n]*"), sentence)
end

spec.test("a false test is quoted with the values that it read, and no others", function()
  local bite = ok("bite"):When("awake"):Weight(2):When("hunger > 5")
  local agent = ticked(bt.Selector():Add(bite), { hunger = 2.25, awake = true })
  says(agent, "bite", "`bite` did not start, because `hunger > 5` was false, with hunger = 2.25.")
end)

spec.test("unset keys, strings and objects are shown", function()
  local agent =
    ticked(bt.Check("mood == 'calm' or not foe or seen"):Name("c"), { mood = "angry", foe = {} })
  says(
    agent,
    "c",
    "`c` failed, because `mood == 'calm' or not foe or seen` was false, with mood = \"angry\", foe = an object and seen = nil."
  )
end)

spec.test("a test that is a function or a Condition is named", function()
  local sees = bt.Condition("sees", function() end)
  says(ticked(ok("a"):When(sees), 1), "a", "`a` did not start, because `sees` was false.")
  spec.contains(ticked(ok("a"):When(function() end), 1):Explain(), "function at explain_test.lua:")
  says(
    ticked(bt.Decorator("x"):Add(ok("a")), 1),
    "a",
    "`a` did not start, because `x` was false, with x = nil."
  )
end)

spec.test("a pre-empted node names the branch that took over", function()
  for _, flee in ipairs({ idle("flee"), bt.Action("flee", { start = function() end }), ok("flee") }) do
    local tree = bt.ReactiveSelector()
      :Add(no("never"), flee:While("hp < 25"), bt.Sequencer():Add(idle("walk")))
    says(ticked(tree, { hp = 50 }, { hp = 5 }), "walk", "`walk` was pre-empted by `flee`.")
  end
end)

spec.test("cooldowns, limits and chances give their figures", function()
  says(
    ticked(bt.Cooldown(2):Add(ok("a")), 1, 0.8),
    "a",
    "`a` did not start, because its cooldown has 1.2 s left."
  )
  says(
    ticked(bt.Limiter(1):Add(ok("a")), 1, 1),
    "a",
    "`a` did not start, because its limit of 1 is used up."
  )
  says(
    ticked(ok("a"):Chance("p"), { p = 0 }),
    "a",
    "`a` did not start, because its 0% chance did not come up, with p = 0."
  )
end)

spec.test(
  "a node that was never reached names the node in its way, and the cause of that",
  function()
    local tree = bt.Sequencer()
      :Add(bt.Check("ammo > 0"):Name("armed"), bt.Sequencer():Add(ok("shoot")))
    spec.equal(
      ticked(tree, { ammo = 0 }):Explain("shoot"),
      "`shoot` was never reached, because `armed` failed before it.\n  `armed` failed, because `ammo > 0` was false, with ammo = 0."
    )
    says(
      ticked(bt.Selector():Add(ok("a"), ok("b")), 1),
      "b",
      "`b` was never reached, because `a` succeeded before it."
    )
    says(
      ticked(bt.Selector():Add(idle("a"), ok("b")), 1),
      "b",
      "`b` was never reached, because `a` is running before it."
    )
    says(
      ticked(bt.Sequencer("hunt"):Add(ok("a"), ok("b")):When("night"), 1),
      "b",
      "`b` was never reached, because `hunt` did not start: `night` was false, with night = nil."
    )
  end
)

spec.test("a selector that does not look back says so, and what happened when it did", function()
  local agent = ticked(
    bt.Selector("s"):Add(ok("a"):When("go"), idle("b")),
    { go = false },
    { go = true }
  )
  says(
    agent,
    "a",
    "`a` was not visited again, because `s` resumed at `b`, and a Selector does not look back while a child runs."
  )
  spec.contains(
    agent:Explain("a"),
    "Earlier, in tick 1, at 1 s: `a` did not start, because `go` was false"
  )
end)

spec.test("choices by priority, weight, turn and no fallback are explained", function()
  local utility = bt.PrioritySelector():Add(ok("eat"):Priority("hunger"), ok("nap"):Priority(7))
  says(
    ticked(utility, { hunger = 3 }),
    "eat",
    "`eat` was never reached, because `nap` came first, with priority 7 against 3, and succeeded."
  )
  says(
    ticked(bt.RandomSelector():Add(ok("a"):Weight(0), ok("b")), 1),
    "a",
    "`a` was never reached, because the weight of `a` was 0."
  )
  says(
    ticked(bt.OnOffSelector("o"):Add(ok("a"), ok("b")), 1, 1),
    "a",
    "`a` was never reached, because `o` picked `b`, which succeeded."
  )
  local strict = bt.Selector("s", { fallback = false }):Add(no("a"), ok("b"))
  says(
    ticked(strict, 1),
    "b",
    "`b` was never reached, because `a` failed, and `s` does not fall back."
  )
  local steps = bt.Sequencer("s", { step = true }):Add(ok("a"), ok("b"))
  says(
    ticked(steps, 1),
    "b",
    "`b` was never reached, because `s` runs one child a tick, and ran `a`."
  )
end)

spec.test(
  "a Parallel's finished child, and one that a user's node passed over, are explained",
  function()
    says(
      ticked(bt.Parallel("p"):Add(ok("a"), idle("b")), 1, 1),
      "a",
      "`a` was not visited again, because `a` has finished, and `p` waits for its other children."
    )
    local Second = bt.Define("Second", {
      tick = function(node)
        return node:Tick(2)
      end,
    })
    says(
      ticked(Second():Add(ok("a"), ok("b")), 1),
      "a",
      "`a` was never reached, because `Second` picked `b`, which succeeded."
    )
  end
)

spec.test("each cause of a halt is told", function()
  says(
    ticked(idle("a"):While("go"), { go = true }, { go = false }),
    "a",
    "`a` was halted, because `go` was false, with go = false."
  )
  says(
    ticked(bt.Sequencer("s"):Add(idle("a")):While("go"), { go = true }, { go = false }),
    "a",
    "`a` was halted, because `s` was stopped: `go` was false, with go = false."
  )
  says(
    ticked(bt.Timeout(1):Add(idle("a")), 1, 1),
    "a",
    "`a` was halted, because its time limit of 1 s ran out."
  )
  says(ticked(bt.Parallel():Add(idle("a"), no("b")), 1), "a", "`a` was halted, because `b` failed.")
  says(
    ticked(bt.Race():Add(bt.Wait(1):Name("b"), idle("a")), 1, 1),
    "a",
    "`a` was halted, because `b` succeeded."
  )
  local guarded = bt.ReactiveSequencer():Add(bt.Check("go"):Name("c"), idle("a"))
  says(ticked(guarded, { go = true }, { go = false }), "a", "`a` was halted, because `c` failed.")
  local agent = ticked(idle("a"), 1)
  agent:Halt()
  says(agent, "a", "`a` was halted by the host.")
end)

spec.test("waiting and paused nodes say what for", function()
  says(ticked(bt.Wait(3):Name("a"), 1, 0.5), "a", "`a` is waiting, with 2.5 s left.")
  says(
    ticked(bt.Delay(3):Add(ok("a")), 1),
    "a",
    "`a` has not started, because `Delay(3)` has 3 s left."
  )
  says(
    ticked(bt.WaitFor("bell"):Name("a"), 1),
    "a",
    "`a` is running, and waits for the event `bell`."
  )
  says(
    ticked(idle("a"):PauseWhile("stun"), 1, { stun = true }),
    "a",
    "`a` is paused, because `stun` was true, with stun = true."
  )
  says(ticked(bt.Compute("n", "2 + 2"):Name("a"), 1), "a", "`a` succeeded, and set n = 4.")
end)

spec.test("a machine names its state and the transition taken", function()
  local machine = bt.StateMachine("m")
    :State("day", idle("work"))
    :State("night", bt.Idle())
    :OnSuccess("night", "day")
    :Transition("night", "day", "hour < 6")
    :Transition("day", "night", "hour > 20")
  says(
    ticked(machine, { hour = 9 }),
    "night",
    "`night` was never reached, because `m` is in the state `day`, and `hour > 20` was false, with hour = 9."
  )
  says(
    ticked(machine, { hour = 9 }, { hour = 22 }),
    "work",
    "`work` was halted, because `m` went to the state `night` when `hour > 20` was true, with hour = 22."
  )
end)

spec.test("a machine says what stands between it and another state", function()
  local function machine(first)
    return bt.StateMachine("m"):State("a", first):State("b", bt.Idle()):State("c", bt.Idle())
  end
  local waiting = ticked(machine(bt.Idle()):OnSuccess("a", "b"), 1)
  spec.contains(waiting:Explain("b"), "state `a`, and it goes to `b` on success.")
  spec.contains(waiting:Explain("c"), "state `a`, and no transition leads from there to `c`.")
  local moved = ticked(machine(bt.Succeed()):OnSuccess("a", "b"), 1)
  spec.contains(moved:Explain("b"), "has just gone to its state, which starts in the next tick.")
  says(moved, "c", "`c` was never reached, because `m` is in the state `b`.")
  local held = machine(bt.Idle()):Transition("*", "a", "true"):Transition("a", "b", "true")
  says(ticked(held, 1), "b", "`b` was never reached, because `m` is in the state `a`.")
end)

spec.test("a branch that was outscored is told both scores", function()
  for _, eat in ipairs({ idle("eat"), bt.Action("eat", { start = function() end }) }) do
    local tree = bt.PrioritySelector({ reactive = true })
      :Add(bt.Sequencer():Add(idle("nap")):Priority(2), eat:Priority("hunger"))
    local agent = ticked(tree, { hunger = 1 }, { hunger = 7 })
    says(agent, "nap", "`nap` was pre-empted by `eat`, with priority 7 against 2.")
  end
end)

spec.test("a decorator's own result is not put down to its child's", function()
  for decorator, words in pairs({
    [bt.Repeater(1)] = "succeeded, because that was its last pass",
    [bt.Retry(1)] = "failed, because that was its last attempt",
    [bt.AlwaysSucceeder()] = "succeeded, as it does whenever its child finishes",
  }) do
    says(ticked(decorator:Add(no("a")):Name("d"), 1), "d", "`d` " .. words .. ".")
  end
end)

spec.test("a child that an earlier tick dealt with is told why it was left out", function()
  says(
    ticked(bt.Parallel():Add(ok("a"), bt.Wait(1)), 1, 1),
    "a",
    "`a` was not visited again, because `a` had finished already."
  )
  says(
    ticked(bt.Sequencer("s", { resume_after_failure = true }):Add(ok("a"), no("b")), 1, 1),
    "a",
    "`a` was not visited again, because `s` resumed at `b`, where its last run ended."
  )
end)

spec.test("a node deep in a branch that is behind is not said to have been visited", function()
  local tree = bt.Selector():Add(bt.Sequencer():Add(no("a"), ok("b")), idle("c"))
  spec.contains(ticked(tree, 1, 1):Explain("b"), "`b` was not visited, because")
end)

spec.test("a paused agent says so", function()
  local agent = ticked(idle("a"), 1)
  agent:Pause()
  spec.equal(agent:Explain(), "`a` is running.\nThe agent is paused, so its ticks do nothing.")
end)

spec.test("an error is traced to its leaf", function()
  local faulty = bt.Do("b", function()
    error("no path", 0)
  end)
  local agent = ticked(bt.Parallel():Add(idle("a"), faulty), 1)
  spec.contains(agent:Explain(), "`b` ended with an error: no path.")
  spec.contains(agent:Explain("a"), "`a` was halted, because", "no path")
end)

spec.test("without a name, the root is explained down to its causes", function()
  local tree = bt.Selector("wolf")
    :Add(ok("bite"):When("near"), bt.Sequencer("roam"):Add(idle("walk")))
  spec.equal(
    ticked(tree, 1):Explain(),
    table.concat({
      "`wolf` is running.",
      "  `bite` did not start, because `near` was false, with near = nil.",
      "  `roam` is running.",
      "    `walk` is running.",
    }, "\n")
  )
end)

spec.test("a wide tree's explanation is cut short", function()
  local tree = bt.Selector()
  for _ = 1, 1000 do
    tree:Add(bt.Fail())
  end
  spec.equal(select(2, ticked(tree, 1):Explain():gsub("\n", "")), 40)
end)

spec.test("with nothing to go on, it says what to do", function()
  spec.contains(idle("a"):Spawn():Explain(), "waiting", "agent:Trace(true)")
  spec.contains(ticked(idle("a")):Explain(), "No tick has been recorded")
  local agent =
    bt.Sequencer():Add(ok("a"), ok("b"), ok("c"), ok("d"), ok("e")):Spawn():Trace({ capacity = 16 })
  agent:Tick()
  spec.contains(agent:Explain(), "larger capacity")
end)

spec.test("on random trees every node has an explanation that agrees with its status", function()
  local explain, outline =
    require("tickwood.inspect.explain").explain, require("tickwood.inspect.outline")
  local dice = bt.Idle():Spawn(nil, { seed = 11 })
  local function pick(list)
    return list[dice:Random(#list)]
  end
  local composites = {
    "Sequencer",
    "Selector",
    "ReactiveSequencer",
    "ReactiveSelector",
    "PrioritySelector",
    "RandomSelector",
    "RandomSequencer",
    "OnOffSelector",
    "LoopSequencer",
    "Parallel",
    "Race",
  }
  local function grow(depth)
    local node
    local form = depth == 0 and 1 or dice:Random(5)
    if form == 1 then
      node = pick({
        bt.Wait(2),
        bt.Check("a"),
        bt.Fail(),
        bt.Succeed(),
        bt.Idle(),
        bt.Check("c < 1"),
        bt.Coroutine(function()
          bt.Sleep(1)
        end),
      })
    elseif form == 2 then
      node = pick({
        bt.Inverter(),
        bt.Retry(2),
        bt.Repeater(2),
        bt.Repeater(0),
        bt.Timeout(2),
        bt.Delay(1),
        bt.Cooldown(2),
        bt.Limiter(1),
        bt.Catch(),
        bt.Decorator("b"),
        bt.Scope({ a = "b" }),
      }):Add(grow(depth - 1))
    elseif form == 3 and dice:Random(2) == 1 then
      node = bt.StateMachine()
        :State("x", grow(depth - 1))
        :State("y", grow(depth - 1))
        :Transition("x", "y", "a")
        :OnFailure("y", "x")
    else
      node = bt[pick(composites)]()
      for _ = 1, dice:Random(0, 3) do
        node:Add(grow(depth - 1))
      end
    end
    return pick({
      node,
      node,
      node,
      node:When("a"),
      node:While("b"),
      node:PauseWhile("a"),
      node:Chance(0.5),
    })
  end
  local openings = {
    success = { "succeeded" },
    failure = { "failed", "did not start", "was halted" },
    running = { "is running", "is waiting", "is paused" },
    error = { "ended with an error" },
    waiting = { "was halted", "was pre-empted" },
  }
  for _ = 1, 150 do
    local agent = ticked(grow(4))
    local nodes = outline.of(agent)
    for _ = 1, 8 do
      local board = agent.blackboard
      board.a, board.b, board.c =
        dice:Random(2) == 1, dice:Random(4) > 1, dice:Random(9) > 1 and 0 or nil
      agent:Tick()
      local ticks, statuses = agent:History(), {}
      for _, node in ipairs(ticks[#ticks].nodes) do
        statuses[node.node] = node.status
      end
      for number, node in ipairs(nodes) do
        local text, fits = explain(nodes, ticks, number), false
        local allowed = openings[statuses[number]]
          or {
            "was never reached",
            "was not visited",
            "did not start",
            "has not started",
            "is paused",
          }
        for _, opening in ipairs(allowed) do
          fits = fits or text:find(("`%s` %s"):format(node.label, opening), 1, true) == 1
        end
        assert(
          fits,
          ("%s, node %d\n%s\n%s"):format(
            tostring(statuses[number]),
            number,
            text,
            fits and "" or agent:Draw()
          )
        )
      end
    end
  end
end)

spec.test("after a reload, old records are not read as the new tree's", function()
  local agent = ticked(bt.Selector():Add(no("a"), idle("b")), 1)
  agent:Reload(bt.Selector():Add(idle("b"), no("a")))
  spec.contains(agent:Explain("b"), "No tick has been recorded")
  agent:Tick()
  says(agent, "b", "`b` is running.")
end)

spec.test("a node says how long it has run, and how often it has restarted", function()
  local tree = bt.ReactiveSelector():Add(idle("flee"):While("scared"), idle("graze"))
  local agent = ticked(tree, { scared = true }, { scared = false }, { scared = true }, 1, 1)
  spec.contains(
    agent:Explain("flee"),
    "It has been running for 2 s, and has restarted once in the last 4 s."
  )
end)

spec.test("an Await says its event and how long it has waited, though traced only since", function()
  local world = bt.World():Monitor()
  local agent = world:Spawn(bt.Coroutine("listen", function()
    bt.Await("bell")
  end))
  world:Tick(1)
  world:Tick(40)
  agent:Trace(true)
  world:Tick(1)
  spec.equal(
    agent:Explain(),
    "`listen` is running, and waits for the event `bell`.\nIt has been running for 41 s."
  )
end)

spec.test("a Lua test is quoted from its source, with what it returned", function()
  local function has_target(_, bb)
    return bb.target
  end
  local agent = ticked(
    bt.Selector():Add(
      idle("chase"):When(has_target),
      bt.Condition("armed", function()
        return 0
      end)
    ),
    1
  )
  local chase = agent:Explain("chase")
  spec.contains(
    chase,
    "explain_test.lua:",
    "`function has_target(_, bb) return bb.target end` returned nil."
  )
  spec.contains(agent:Explain("armed"), "return 0 end` returned 0.")
end)
