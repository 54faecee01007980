local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, play, equal = spec.test, scripted.play, spec.equal
local P = scripted.plain

local YEAR = 365 * 24 * 3600

-- The ticks that follow the one which starts the tree, until it finishes.
local function ticks_to_finish(agent, dt)
  local ticks = 0
  while agent:Tick(dt) == bt.RUNNING do
    ticks = ticks + 1
    assert(ticks < 10000, "it never finishes")
  end
  return ticks
end

-- Five standard deviations: a fair draw passes, and a bias of a few percent does not.
local function expect_share(count, runs, chance, note)
  local allowed = 5 * math.sqrt(runs * chance * (1 - chance))
  local message = ("%s: %d of %d, expected about %d"):format(
    note,
    count,
    runs,
    math.floor(runs * chance)
  )
  assert(math.abs(count - runs * chance) <= allowed, message)
end

local function tally(tree, runs)
  local actor, counts = scripted.actor(), {}
  local agent = tree:Spawn(actor, { seed = 11 })
  for _ = 1, runs do
    agent:Tick()
    local log = scripted.drain(actor)
    counts[log] = (counts[log] or 0) + 1
  end
  return counts
end

test("Wait counts from the tick that starts it, and Wait(0) is instant", function()
  play(bt.Wait(2), { { 100, "running" }, "running", { 0, "running" }, "success", "running" })
  play(bt.Wait(0), { "success" })
end)

test("a second is exactly 60, 30 or 10 ticks, also after a year", function()
  local sleeper = bt.Coroutine(function()
    bt.Sleep(1)
  end)
  local timers =
    { bt.Wait(1), bt.Delay(1):Add(bt.Succeed()), bt.Timeout(1):Add(bt.Idle()), sleeper }
  for _, timer in ipairs(timers) do
    for _, rate in ipairs({ 60, 30, 10, 144 }) do
      local agent = timer:Spawn()
      for _, jump in ipairs({ 0, YEAR }) do
        agent:Tick(jump)
        agent:Halt()
        for _ = 1, 20 do
          equal(ticks_to_finish(agent, 1 / rate), rate)
        end
      end
    end
  end
end)

test("a long wait does not drift", function()
  equal(ticks_to_finish(bt.Wait(120):Spawn(), 1 / 60), 7200)
end)

test("the clock is the sum of dt, and a tick without dt is one turn", function()
  local agent = bt.Idle():Spawn()
  equal(agent:Time(), 0)
  agent:Tick()
  agent:Tick(0)
  agent:Tick(0.25)
  equal(agent:Time(), 1.25)
end)

test("seconds may be an expression or a function, worked out at the start", function()
  local function rest(_, bb)
    return bb.rest
  end
  for _, seconds in ipairs({ "rest", rest }) do
    play(bt.Wait(seconds), {
      blackboard = { rest = 2 },
      "running",
      scripted.set("rest", 0),
      "running",
      "success",
      "success",
    })
  end
end)

test("a wrong time, count or chance found while running names the node", function()
  local idle = bt.Idle()
  for _, node in ipairs({
    bt.Wait("n"),
    bt.Wait("0 / 0"),
    bt.Wait("'soon'"),
    bt.Timeout("n"):Add(idle),
    bt.Repeater("n"):Add(idle),
    idle:Chance("2"),
    idle:Chance(function() end),
    bt.Coroutine(function()
      bt.Sleep(-1)
    end),
  }) do
    local agent = node:Name("culprit"):Spawn(nil, { blackboard = { n = -1 } })
    spec.raises(function()
      agent:Tick()
    end, "culprit")
  end
end)

test("a range of seconds is drawn evenly, anew for each run", function()
  local sleeper = bt.Coroutine(function()
    bt.Sleep({ 2, 6 })
  end)
  for _, timer in ipairs({ bt.Wait({ 2, 6 }), sleeper }) do
    local agent, counts = timer:Spawn(nil, { seed = 3 }), { [3] = 0, [4] = 0, [5] = 0, [6] = 0 }
    for _ = 1, 4000 do
      local ticks = ticks_to_finish(agent, 1)
      counts[ticks] = assert(counts[ticks], "out of range") + 1
    end
    for ticks, count in pairs(counts) do
      expect_share(count, 4000, 1 / 4, ticks .. " ticks")
    end
  end
end)

test("Chance starts a node with its probability", function()
  expect_share(tally(P("a", "S"):Chance(0.4), 20000).a, 20000, 0.4, "a")
  equal(tally(P("a", "S"):Chance(0), 500), { [""] = 500 })
  equal(tally(P("a", "S"):Chance(1), 500), { a = 500 })
end)

test("a held Chance keeps its draw for its seconds, at any frame rate", function()
  for _, rate in ipairs({ 2, 16 }) do
    local agent, wins = bt.Succeed():Chance(0.3, 1):Spawn(nil, { seed = 5 }), 0
    for _ = 1, 2000 do
      local first = agent:Tick(1 / rate)
      for _ = 2, rate do
        equal(agent:Tick(1 / rate), first)
      end
      wins = wins + (first == bt.SUCCESS and 1 or 0)
    end
    expect_share(wins, 2000, 0.3, "wins")
  end
end)

test("RandomSequencer draws every order equally often", function()
  local orders = 0
  local tree = bt.RandomSequencer({ P("a", "S"), P("b", "S"), P("c", "S") })
  for order, count in pairs(tally(tree, 30000)) do
    expect_share(count, 30000, 1 / 6, order)
    orders = orders + 1
  end
  equal(orders, 6)
end)

test("weights set the odds of each place in the order, and 0 is never picked", function()
  local tree = bt.RandomSelector()
    :Add(P("a", "F"), bt.Inverter():Add(P("b", "S"):Weight("1 + 1")))
    :Add(P("c", "F"):Weight(3), P("never", "S"):Weight(0))
  local counts = tally(tree, 30000)
  for order, chance in pairs({
    ["a b c"] = 1 / 6 * 2 / 5,
    ["a c b"] = 1 / 6 * 3 / 5,
    ["b a c"] = 2 / 6 * 1 / 4,
    ["b c a"] = 2 / 6 * 3 / 4,
    ["c a b"] = 3 / 6 * 1 / 3,
    ["c b a"] = 3 / 6 * 2 / 3,
  }) do
    expect_share(counts[order], 30000, chance, order)
    counts[order] = nil
  end
  equal(counts, {})
end)

test("agent:Random is called like math.random, and is even", function()
  local agent, low, faces = bt.Idle():Spawn(nil, { seed = 1 }), 0, { 0, 0, 0, 0, 0, 0 }
  for _ = 1, 12000 do
    local unit, face, offset = agent:Random(), agent:Random(6), agent:Random(-1, 1)
    assert(unit >= 0 and unit < 1 and (offset == -1 or offset == 0 or offset == 1))
    low, faces[face] = low + (unit < 0.25 and 1 or 0), faces[face] + 1
  end
  expect_share(low, 12000, 0.25, "below a quarter")
  for face, count in ipairs(faces) do
    expect_share(count, 12000, 1 / 6, "face " .. face)
  end
  spec.raises(function()
    agent:Random(3, 1)
  end, "time_and_chance_test.lua")
end)

test("a seed fixes the draws, and default seeds differ", function()
  local function draws(options)
    local agent = bt.Idle():Spawn(nil, options)
    return ("%.17g %.17g"):format(agent:Random(), agent:Random())
  end
  equal(draws({ seed = 7 }), draws({ seed = 7 }))
  equal(draws({ seed = 0 }), draws({ seed = 0 }))
  assert(draws({ seed = 7 }) ~= draws({ seed = 8 }))
  assert(draws() ~= draws())
end)

test("the first draws of agents with neighbouring seeds are even", function()
  local tree, wins = bt.Succeed():Chance(0.4), 0
  for seed = 1, 5000 do
    wins = wins + (tree:Spawn(nil, { seed = seed }):Tick() == bt.SUCCESS and 1 or 0)
  end
  expect_share(wins, 5000, 0.4, "wins")
end)
