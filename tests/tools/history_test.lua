local bt = require("tickwood")
local history = require("tickwood.inspect.history")
local outline = require("tickwood.inspect.outline")
local spec = require("support.spec")

local function guard()
  return bt.ReactiveSelector("guard")
    :Add(bt.Idle():Name("flee"):While("hp < 25"))
    :Add(bt.Sequencer("patrol"):Add(bt.Wait(5):Name("stand")))
end

local function summary(tick)
  local parts = {}
  for index, node in ipairs(tick.nodes) do
    parts[index] = node.path .. " " .. (node.halted and "halted" or node.status)
  end
  return parts
end

spec.test("History gives each tick's time, events and nodes", function()
  local agent = guard():Spawn(nil, { blackboard = { hp = 50 } }):Trace(true)
  agent:Tick(0.5)
  agent.blackboard.hp = 5
  agent:Send("noise", 3)
  agent:Tick(0.25)
  local first, second = agent:History()[1], agent:History()[2]
  spec.equal({ first.tick, first.time, first.status, first.events }, { 1, 0.5, "running", {} })
  spec.equal(
    summary(first),
    { "guard running", "guard/flee failure", "guard/patrol running", "guard/patrol/stand running" }
  )
  spec.equal({ first.nodes[2].started, first.nodes[3].started }, { false, true })
  spec.equal({ second.tick, second.time }, { 2, 0.75 })
  spec.equal(second.events, { { name = "noise", payload = 3 } })
  spec.equal(
    summary(second),
    { "guard running", "guard/flee running", "guard/patrol/stand halted", "guard/patrol halted" }
  )
end)

spec.test("the trace is bounded, and keeps whole recent ticks", function()
  local agent = guard():Spawn(nil, { blackboard = { hp = 50 } }):Trace({ capacity = 64 })
  for _ = 1, 500 do
    agent:Tick(0)
  end
  local ticks = agent:History()
  assert(#ticks > 1 and #ticks < 10, #ticks)
  spec.equal(ticks[#ticks].tick, 500)
  spec.equal(summary(ticks[1]), summary(ticks[#ticks]))
end)

spec.test("Trace(true) keeps a trace that is on, and Trace(false) drops it", function()
  local agent = bt.Idle():Spawn()
  agent:Tick()
  spec.equal(agent:History(), {})
  agent:Trace(true):Tick()
  spec.equal(#agent:Trace(true):History(), 1)
  spec.equal(agent:Trace(false):History(), {})
end)

spec.test("group leaves out the end of a tick whose beginning is lost", function()
  local tick, result =
    { type = "tick", value = 4, number = 2 }, { type = "result", node = 1, detail = "success" }
  spec.equal(history.group({ result, tick, result }), {
    { tick = 4, time = 2, status = "success", records = { tick, result } },
  })
end)

spec.test("wrong arguments are errors at the caller's line", function()
  local agent = bt.Idle():Spawn()
  for remedy, call in pairs({
    ["true, false or a table"] = function()
      agent:Trace("on")
    end,
    ['did you mean "capacity"'] = function()
      agent:Trace({ capacty = 9 })
    end,
    ["from 1 to"] = function()
      agent:Trace({ capacity = 0 })
    end,
    ["whole number"] = function()
      agent:Trace({ capacity = 1.5 })
    end,
    ["agent:Trace(...)"] = function()
      agent.Trace(true)
    end,
    ["agent:History(...)"] = function()
      agent.History()
    end,
    ["nosuch"] = function()
      agent:Explain("nosuch")
    end,
    ["must be a string"] = function()
      agent:Explain(3)
    end,
    ['"text", "dot" or "mermaid"'] = function()
      agent:Draw({ format = "png" })
    end,
  }) do
    spec.raises(call, "history_test.lua:", remedy)
  end
end)

spec.test("the tools refuse a destroyed agent", function()
  local agent = bt.Idle():Spawn()
  local methods = { agent.Trace, agent.History, agent.Explain, agent.Draw }
  agent:Destroy()
  for _, method in ipairs(methods) do
    spec.raises(function()
      method(agent)
    end, "history_test.lua:", "destroyed")
  end
end)

spec.test("an outline numbers a shared node for each place, in plain data", function()
  local step = bt.Cooldown(2, { after = "any" }):Add(bt.Succeed():Name("step")):When("a > 1")
  local nodes =
    outline.of(bt.StateMachine("m"):State("x", step):State("y", step):OnSuccess("x", "y"))
  spec.equal({ nodes[1].children, nodes[4].children, nodes[5].parent }, { { 2, 4 }, { 5 }, 4 })
  spec.equal({ nodes[4].name, nodes[5].path }, { "y", "m/y/step" })
  spec.equal(
    { nodes[2].settings, nodes[2].modifiers[1].text },
    { '2, after = "any"', ":When(a > 1)" }
  )
  spec.equal(nodes[1].transitions[1].text, "x -> y on success")
  spec.contains(nodes[1].where, "history_test.lua:")
  local function assert_plain(value)
    assert(type(value) ~= "function" and type(value) ~= "userdata")
    assert(type(value) ~= "table" or not getmetatable(value))
    for _, item in pairs(type(value) == "table" and value or {}) do
      assert_plain(item)
    end
  end
  assert_plain(nodes)
end)
