-- Faults that other behaviour tree runtimes have shipped, each reduced to a small case.
local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")
local kinds = require("tickwood.tree.kinds")

local test, play, equal = spec.test, scripted.play, spec.equal
local A, C, call = scripted.hooked, scripted.condition, scripted.call
local RSel, RSeq, Sel, Seq = bt.ReactiveSelector, bt.ReactiveSequencer, bt.Selector, bt.Sequencer

test("a nested running leaf is halted once, before the fallback starts", function()
  play(RSel({ RSeq({ C("c", "SF"), Sel({ A("a", "R") }) }), A("b", "R") }), {
    "c a+ a > running",
    "c a:halted b+ b > running",
  })
end)

test("a leaf that has finished is never halted", function()
  play(Seq({ A("a", "RS"), A("b", "S"), A("d", "R") }), {
    "a+ a > running",
    "a a:success b+ b b:success d+ d > running",
    call("Halt", "d:halted"),
  })
end)

test("a halt passes through every decorator and composite", function()
  local samples =
    { test = "true", seconds = 9, count = 1, callback = tostring, ["function"] = tostring }
  local body = Seq({ A("a", "R") })
  local wrapped = { bt.StateMachine():State("only", body), bt.ForEach("list", "item"):Add(body) }
  for _, kind in ipairs(kinds.list) do
    if kind.children == "one" or kind.children == "any" then
      local given = {}
      for index, parameter in ipairs(kind.parameters) do
        given[index] = not parameter.optional and (samples[parameter.type] or 1) or nil
      end
      given[1] = kind.name == "Delay" and 0 or given[1]
      wrapped[#wrapped + 1] = bt[kind.name](given[1], given[2]):Add(body)
    end
  end
  assert(#wrapped >= 28)
  for _, node in ipairs(wrapped) do
    play(RSeq({ C("c", "SF"), node }), {
      blackboard = { list = { 1 } },
      "c a+ a > running",
      "c a:halted > failure",
    })
  end
end)

test("a selector under Cooldown starts its second run at its first child", function()
  play(bt.Cooldown(0):Add(Sel({ A("a", "FS"), A("b", "S") })), {
    "a+ a a:failure b+ b b:success > success",
    "a+ a a:success > success",
  })
end)

test("Delay does not wait again while its child runs", function()
  play(bt.Delay(3):Add(A("a", "RRS")), {
    "running",
    "running",
    "running",
    "a+ a > running",
    "a > running",
    "a a:success > success",
  })
end)

test("Parallel halts its running children before it answers", function()
  play(Sel({ bt.Parallel({ A("a", "R"), A("b", "F") }), C("after", "F") }), {
    "a+ a b+ b b:failure a:halted after > failure",
  })
end)

test("the old branch stops before the new one starts", function()
  play(RSel({ Seq({ C("c", "FS"), A("a", "R") }), A("b", "R") }), {
    "c b+ b > running",
    "c b:halted a+ a > running",
  })
end)

test("ReactiveSequencer does not restart its running child", function()
  play(RSeq({ C("c", "S"), A("a", "RRS") }), {
    "c a+ a > running",
    "c a > running",
    "c a a:success > success",
  })
end)

test("a halt clears the count of Repeater and Retry", function()
  for kind, outcome in pairs({ Repeater = "success", Retry = "failure" }) do
    local run = "a+ a a:" .. outcome
    local more = run .. " > running"
    local tree = bt[kind](3):Add(A("a", outcome:sub(1, 1):upper()))
    play(tree, { more, more, call("Halt"), more, more, run .. " > " .. outcome })
  end
end)

test("a halted Timeout starts with a fresh deadline", function()
  play(bt.Timeout(5):Add(A("a", "R")), {
    "a+ a > running",
    { 2, "a > running" },
    call("Halt", "a:halted"),
    "a+ a > running",
    { 4, "a > running" },
    "a:halted > failure",
    function(agent)
      equal(agent:Time(), 9)
    end,
  })
end)

test("a cooldown runs out while its branch is not visited, at any tick rate", function()
  for _, dt in ipairs({ 1 / 60, 0.1, 0.5 }) do
    local actor = scripted.actor()
    local agent = Sel({ bt.Cooldown(1):Add(A("a", "S")), bt.Wait(5) }):Spawn(actor)
    agent:Tick(dt)
    for _ = 1, math.floor(5 / dt + 0.5) do
      equal(agent:Tick(dt), "running")
    end
    equal(agent:Tick(dt), "success")
    equal(actor.calls.a, 1)
    agent:Tick(dt)
    equal(actor.calls.a, 2)
  end
end)

test("an endless Retry lets its guard be checked", function()
  play(RSeq({ C("c", "SF"), bt.Retry():Add(A("a", "F")) }), {
    "c a+ a a:failure > running",
    "c > failure",
  })
end)

test("Parallel does not tick a finished child again", function()
  play(bt.Parallel({ A("a", "SR"), A("b", "RS") }), {
    "a+ a a:success b+ b > running",
    "b b:success > success",
  })
end)

test("RandomSelector is fair, keeps its choice, and leaves math.random alone", function()
  local counts, tree = { 0, 0, 0 }, bt.RandomSelector()
  local running
  for index = 1, 3 do
    tree:Add(function()
      assert(running == nil or running == index, "it drew again while a child was running")
      counts[index] = counts[index] + 0.5
      running = not running and index or nil
      return running and bt.RUNNING or bt.SUCCESS
    end)
  end
  math.randomseed(1)
  local expected = math.random()
  math.randomseed(1)
  local agent = tree:Spawn(nil, { seed = 14 })
  for _ = 1, 60000 do
    agent:Tick()
  end
  equal(math.random(), expected)
  for _, count in ipairs(counts) do
    assert(math.abs(count - 10000) < 400, count)
  end
end)

test("an Action that forgets to return is named, with the remedy", function()
  local agent = Seq("fight", { bt.Action("swing", function() end) }):Spawn()
  spec.raises(function()
    agent:Tick()
  end, "fight/swing", "nil", "Do", "Condition")
end)

test("two agents of one tree each run as they would alone", function()
  local tree = Seq({ bt.Wait(1), bt.Repeater(2):Add(bt.Succeed()) })
  local first, second = tree:Spawn(), tree:Spawn()
  local seen =
    { first:Tick(), first:Tick(), second:Tick(), first:Tick(), second:Tick(), second:Tick() }
  equal(seen, { "running", "running", "running", "success", "running", "success" })
end)

test("one node in two places has separate state in each", function()
  local once = bt.Limiter(1):Add(bt.Delay(1):Add(A("a", "S")))
  local run = "a+ a a:success"
  play(Seq({ once, once }), { "running", run .. " > running", run .. " > success", "failure" })
end)

test("agents spawned from one table of values do not share it", function()
  local values, tree = { hp = 1 }, bt.Set("hp", 2)
  local first, second =
    tree:Spawn(1, { blackboard = values }), tree:Spawn(2, { blackboard = values })
  first:Tick()
  first.blackboard.new = true
  equal({ first.blackboard.hp, second.blackboard.hp, second.blackboard.new }, { 2, 1 })
  equal(values, { hp = 1 })
end)

test("sibling Scopes read their own keys, and nested ones reach the root's", function()
  local say = bt.Do(function(actor, bb)
    scripted.note(actor, bb.p)
  end)
  local nested = bt.Scope({ r = "x" })
    :Add(bt.Scope({ q = "r" }):Add(bt.Scope({ p = "q" }):Add(say)))
  play(Seq({ bt.Scope({ p = "x" }):Add(say), bt.Scope({ p = "y" }):Add(say), nested }), {
    blackboard = { x = "ex", y = "why" },
    "ex why ex > success",
  })
end)

test("a write to the squad's board pre-empts an agent that only waits", function()
  local world, squad, actor = bt.World(), bt.Blackboard(), scripted.actor()
  world:Spawn(RSel({ A("a", "R"):When("alarm"), bt.Wait(1000) }), actor, { parent = squad })
  for _ = 1, 5 do
    world:Tick()
  end
  squad.alarm = true
  equal(scripted.drain(actor), "")
  world:Tick()
  equal(scripted.drain(actor), "a+ a")
end)

test("a leaf may halt, reset or destroy its own agent and collect garbage", function()
  for _, method in ipairs({ "Halt", "Reset", "Destroy" }) do
    local stops = {}
    local function leaf(name, tick)
      return bt.Action({
        tick = tick,
        stop = function(_, bb, outcome)
          collectgarbage()
          stops[#stops + 1] = ("%s:%s:%s"):format(name, outcome, bb.kept.word)
        end,
      })
    end
    local function end_it()
      bt.Self()[method](bt.Self())
      collectgarbage()
      return bt.RUNNING
    end
    local tree = bt.Parallel({ leaf("a"), leaf("b", end_it), leaf("c") })
    equal(tree:Spawn(nil, { blackboard = { kept = { word = "here" } } }):Tick(), "waiting")
    equal(stops, { "a:halted:here", "b:halted:here" })
  end
end)

test("an agent outlives its nodes, and is collected though its closures capture it", function()
  local watched = setmetatable({}, { __mode = "v" })
  local function spawn()
    local agent
    local function is_mine()
      return bt.Self() == agent
    end
    agent = Seq({
      bt.Condition(is_mine),
      bt.Coroutine(function()
        bt.Sleep(5)
        return is_mine()
      end),
    }):Spawn({}, { on_error = is_mine })
    agent.blackboard.me = agent
    agent.blackboard:Watch("me", is_mine)
    watched.agent, watched.actor = agent, agent.actor
    return agent
  end
  local function use()
    local agent = spawn()
    collectgarbage()
    collectgarbage()
    equal(agent:Tick(), "running")
  end
  use()
  for _ = 1, 3 do
    collectgarbage()
  end
  equal(next(watched), nil)
end)
