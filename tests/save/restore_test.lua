local bt = require("tickwood")
local helpers = require("save.helpers")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises
local task, mark, expect, started = helpers.task, helpers.mark, helpers.expect, helpers.started
local codec, entity = helpers.codec, helpers.entity

-- A fresh agent of `tree` with the state of `agent`.
local function revived(agent, tree, with)
  local fresh = tree:Spawn({})
  fresh:Restore(agent:Save(with), with)
  return fresh
end

local function round_trip(values, with)
  local fresh = revived(bt.Idle():Spawn({}, { blackboard = values }), bt.Idle(), with)
  collectgarbage()
  return fresh.blackboard
end

local function saving(values, with)
  return function()
    bt.Idle():Spawn({}, { blackboard = values }):Save(with)
  end
end

test("the place in the tree, timers, clock, generator and events come back", function()
  local tree = bt.Sequencer({ mark("first"), bt.Wait(3), bt.WaitFor("go", "why"), mark("last") })
  local agent = started(tree, { seed = 5 })
  agent:Tick(2.5)
  agent:Send("go", { "because" })
  local fresh = revived(agent, tree)
  equal({ fresh:Time(), fresh:Random(), fresh:Running() }, { 3.5, agent:Random(), { "Wait" } })
  equal(fresh:Tick(0.5), "success")
  equal(fresh.blackboard.why, { "because" })
  expect(fresh, "last")
end)

test("restoring halts first, and drops later values and events", function()
  local agent = bt.Selector({ bt.Received("late"), task("a") }):Spawn({})
  local save = agent:Save()
  agent:Tick()
  agent.blackboard.later = 1
  agent:Send("late")
  agent:Pause()
  agent:Restore(save)
  expect(agent, "start a, tick a, stop a halted")
  equal({ agent:Status(), agent:Time(), agent.blackboard:Keys() }, { "waiting", 0, {} })
  equal(agent:Tick(), "running")
end)

test("a paused agent comes back paused", function()
  local agent = started(bt.Idle())
  agent:Pause()
  local fresh = revived(agent, bt.Idle())
  fresh:Tick()
  equal(fresh:Time(), 1)
end)

test("a hooked action starts afresh, and is owed no stop until it has", function()
  local tree = bt.Sequencer({ mark("first"), task("a") })
  local fresh = revived(started(tree), tree)
  equal(fresh:Running(), { "a" })
  local again = revived(fresh, tree)
  fresh:Halt()
  expect(fresh, "")
  again:Tick()
  expect(again, "start a, tick a")
end)

test("a resume hook stands for start, and gets the saved state", function()
  local tree = task("a", 1, {
    start = function()
      return { steps = 4 }
    end,
    resume = function(log, _, state)
      log[#log + 1] = "resume " .. state.steps
    end,
  })
  local fresh = revived(started(tree), tree)
  collectgarbage()
  fresh:Tick()
  fresh:Halt()
  expect(fresh, "resume 4, tick a1, stop a1 halted")
end)

test("a state that no resume hook would get need not be plain data", function()
  local function start()
    return print
  end
  local fresh = revived(started(task("a", 1, { start = start })), task("a", 2, { resume = error }))
  fresh:Tick()
  expect(fresh, "start a2, tick a2")
end)

test("a coroutine starts afresh in its place", function()
  local tree = bt.Sequencer({ mark("first") }):Add(bt.Coroutine(function(log)
    log[#log + 1] = "begin"
    bt.Sleep(100)
  end))
  local fresh = revived(started(tree), tree)
  fresh:Tick()
  expect(fresh, "begin")
end)

test("a custom node without start or resume goes on with its state and memory", function()
  local Count = bt.Define("SavedCount", {
    children = "none",
    tick = function(node, log)
      node.state, node.memory = (node.state or 0) + 1, (node.memory or 10) + 1
      log[#log + 1] = ("%d %d"):format(node.state, node.memory)
      return bt.RUNNING
    end,
  })
  local fresh = revived(started(Count()), Count())
  fresh:Tick()
  expect(fresh, "2 12")
end)

test("a scope's private values come back, and only those", function()
  local tree = bt.Scope({ out = "x" }):Add(bt.Do(function(_, bb)
    bb.count = (bb.count or 0) + 1
    bb.out = bb.count
  end))
  local agent = started(tree)
  local blank, fresh = tree:Spawn({}):Save(), revived(agent, tree)
  fresh:Tick()
  equal({ fresh.blackboard.x, fresh.blackboard:Keys() }, { 2, { "x" } })
  agent:Restore(blank)
  agent:Tick()
  equal(agent.blackboard.x, 1)
end)

test("a save opens against an edited tree", function()
  local old = bt.Sequencer("day", { bt.Limiter(1):Add(mark("a")), bt.Wait(2):Name("nap") })
  local new = bt.Sequencer("day", {
    mark("new"),
    bt.Limiter(1):Add(mark("a")),
    bt.Timeout(9):Add(bt.Wait(50):Name("nap")),
  })
  local fresh = revived(started(old), new)
  equal({ fresh:Tick(), fresh:Tick(), fresh:Tick() }, { "running", "success", "failure" })
  expect(fresh, "new")
end)

test("every plain value comes back exactly", function()
  local integer = rawget(math, "maxinteger") or 2 ^ 53
  local values = { false, true, 0.1, 3, 3.0, integer, -integer, 1 / 0, 2 ^ 60, "", "a\0\r\n\255" }
  local board = { list = values, nan = { 0 / 0 }, zero = -1 / math.huge, ["\0"] = 1, [""] = 2 }
  for index, value in ipairs(values) do
    board["key" .. index] = value
  end
  local bb = round_trip(board)
  for index, value in ipairs(values) do
    equal({ tostring(bb.list[index]), bb.list[index] }, { tostring(value), value })
    equal({ tostring(bb["key" .. index]), bb["key" .. index] }, { tostring(value), value })
  end
  equal({ bb.nan[1] ~= bb.nan[1], 1 / bb.zero, bb["\0"], bb[""] }, { true, -math.huge, 1, 2 })
end)

test("shared and cyclic tables come back as they were", function()
  local shared = { 1, nil, 3, [0] = "zero", [1.5] = "half", [false] = "no", [true] = {} }
  local ring = { shared = shared, [shared] = "keyed" }
  ring.next = { next = ring }
  local bb = round_trip({ a = ring, b = shared, c = ring })
  equal(bb.b, shared)
  assert(bb.a ~= ring and bb.a == bb.c and bb.a.next.next == bb.a and bb.a.shared == bb.b)
  equal(bb.a[bb.b], "keyed")
end)

test("tables may nest to any depth", function()
  local list
  for index = 1, 30000 do
    list = { index, list }
  end
  local node, count = round_trip({ list = list }).list, 0
  while node do
    node, count = node[2], count + 1
  end
  equal(count, 30000)
end)

test("an entity goes through the codec once, wherever it is", function()
  local calls = 0
  local counting = { encode = codec.encode }
  function counting.decode(data)
    calls = calls + 1
    return codec.decode(data)
  end
  local bb = round_trip({ foe = entity(7), seen = { entity(7), [entity(8)] = true } }, counting)
  assert(bb.foe == entity(7) and bb.seen[1] == entity(7) and bb.seen[entity(8)])
  equal(calls, 2)
end)

test("a value that cannot be saved is an error that names its place", function()
  raises(saving({ callback = print }), "restore_test.lua", "'callback'", "a function", "codec")
  raises(saving({ bag = { items = { 1, entity(1) } } }), "'bag'", ".items[2]", "metatable")
  raises(saving({ foe = entity(1) }, { encode = function() end }), "'foe'", "returned nil")
  raises(saving({ foe = entity(1) }, { encode = error }), "'foe'", "raised")
  local function wrap(value)
    return { value }
  end
  local function invent()
    return setmetatable({}, {})
  end
  raises(saving({ foe = entity(1) }, { encode = wrap }), "'foe'", "itself")
  raises(saving({ foe = entity(1) }, { encode = invent }), "'foe'", "itself")
  raises(saving({}, print), "the codec must be")

  local agent = started(task("walk", 1, { start = invent, resume = invent }))
  raises(function()
    agent:Save()
  end, "the state of 'walk'")
  agent:Halt()
  agent:Send("hit", print)
  raises(function()
    agent:Save()
  end, "the event 'hit'")
end)

test("a save that cannot be opened is refused with the cause, and changes nothing", function()
  local source = started(task("a"), { blackboard = { foe = entity(1), hp = 3 } })
  local save, agent = source:Save(codec), started(task("a"), { blackboard = { hp = 9 } })
  local before = agent:Save()
  local function refused(text, with, ...)
    raises(function()
      agent:Restore(text, with)
    end, "restore_test.lua", ...)
  end
  for length = 1, #save - 1 do
    refused(save:sub(1, length), codec, "truncated")
  end
  for at = 1, #save do
    refused(
      save:sub(1, at - 1) .. string.char((save:byte(at) + 1) % 256) .. save:sub(at + 1),
      codec
    )
  end
  refused(save:sub(1, 30) .. "?" .. save:sub(32), codec, "checksum")
  refused(save:sub(1, 8) .. "\99" .. save:sub(10), codec, "version 99", "later")
  refused(save .. "\n", codec, "added to")
  refused(save:gsub("\r\n", "\n"), codec, "binary mode")
  refused(save:gsub("\n", "\r\n"), codec, "binary mode")
  refused("\239\187\191" .. save, codec, "binary mode")
  refused("\194" .. save, codec, "binary mode")
  refused("", codec, "empty")
  refused('{"hp": 3}', codec, "not a Tickwood save")
  refused(nil, codec, "must be the string")
  refused(bt.World():Save(), codec, "of a world")
  refused(save, nil, "pass that codec")
  refused(save, { decode = error }, "decode raised")
  refused(save, { decode = function() end }, "returned nil")
  equal(agent:Save(), before)
  agent:Tick()
  expect(agent, "tick a")
end)

test("a busy or destroyed agent can be neither saved nor restored", function()
  local save = bt.Idle():Spawn():Save()
  for _, call in ipairs({ { "Save" }, { "Restore", save } }) do
    local agent = bt.Do(function()
      bt.Self()[call[1]](bt.Self(), call[2])
    end):Spawn()
    raises(function()
      agent:Tick()
    end, call[1], "its own callbacks")
    agent:Destroy()
    raises(function()
      agent[call[1]](agent, call[2])
    end, "restore_test.lua", "destroyed")
  end
end)

test("watchers hear of a restore once all is in place", function()
  local save = bt.Idle():Spawn({}, { blackboard = { a = 1, b = 2, same = 0 } }):Save()
  local agent, heard = bt.Idle():Spawn({}, { blackboard = { a = 5, same = 0 } }), {}
  for _, key in ipairs({ "a", "same" }) do
    agent.blackboard:Watch(key, function(now, before)
      heard[#heard + 1] = { now, before, agent.blackboard.b }
    end)
  end
  agent:Restore(save)
  equal(heard, { { 1, 5, 2 } })
end)

test("a stop hook may raise, write, reload or destroy during a restore", function()
  local save = started(task("a"), { blackboard = { hp = { 1 } } }):Save()
  local function restored(stop)
    local agent = started(task("a", 1, { stop = stop }))
    return agent, pcall(agent.Restore, agent, save)
  end
  local agent, _, message = restored(function(_, bb)
    for index = 1, 50 do
      bb["key" .. index] = index
    end
    bt.Self():Halt()
    error("stuck")
  end)
  spec.contains(message, "stuck")
  equal({ agent:Status(), agent.blackboard:Keys() }, { "running", { "hp" } })
  agent = restored(function()
    bt.Self():Reload(bt.Check("hp"))
    collectgarbage()
  end)
  equal(agent:Tick(), "success")
  agent = restored(function()
    bt.Self():Destroy()
    collectgarbage()
  end)
  equal(tostring(agent), "Agent (destroyed)")
end)

test("an agent's save leaves its parent's board alone", function()
  local squad = bt.Blackboard({ alarm = 1 })
  local agent = started(bt.Idle(), { parent = squad })
  local save = agent:Save()
  squad.alarm = 2
  agent:Restore(save)
  equal({ agent.blackboard.alarm, agent.blackboard:Keys() }, { 2, {} })
end)
