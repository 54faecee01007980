local bt = require("tickwood")
local spec = require("support.spec")

local function lines(...)
  return table.concat({ ... }, "\n")
end

local function villager()
  local tree = bt.PrioritySelector("day")
    :Add(bt.Idle():Name("work"), bt.Fail():Name("eat"):Priority(2), bt.Idle())
  local agent = tree:Spawn():Trace(true)
  agent:Tick()
  return agent
end

spec.test("tostring draws kinds, names, settings and modifiers", function()
  local tree = bt.Selector("guard", { fallback = false })
    :Add(bt.Cooldown({ 1, 2 }):Add(bt.Set("alert", false)):When("hp < 25"):Chance(0.5, 3))
    :Add(bt.Parallel({ succeed = 1 }):Add(bt.WaitFor("noise", "at"), bt.Check("x")))
  spec.equal(
    tostring(tree),
    lines(
      'Selector(fallback = false) "guard"',
      "├─ Cooldown({1, 2}) :When(hp < 25) :Chance(0.5, 3)",
      '│  └─ Set("alert", false)',
      "└─ Parallel(succeed = 1)",
      '   ├─ WaitFor("noise", "at")',
      "   └─ Check(x)"
    )
  )
end)

spec.test("an unnamed leaf is shown by its file and line", function()
  local line = debug.getinfo(1, "l").currentline + 1
  spec.equal(tostring(bt.Do(function() end)), "Do draw_test.lua:" .. line)
end)

spec.test("a machine is drawn with its transitions and states", function()
  local machine = bt.StateMachine():State("a", bt.Idle()):State("b", bt.Fail(), { final = true })
  spec.equal(
    machine:Transition("*", "b", "hp < 1"):Draw(),
    lines(
      "1. StateMachine",
      "├─ * -> b when hp < 1",
      "├─ 2. state a: Idle",
      "└─ 3. final state b: Fail"
    )
  )
end)

spec.test("unfinished, doubling and over-deep trees are drawn", function()
  spec.equal(tostring(bt.Inverter()), "Inverter")
  local doubling, deep = bt.Idle(), bt.Idle()
  for _ = 1, 100 do
    doubling = bt.Sequencer():Add(doubling, doubling)
  end
  spec.equal(select(2, tostring(doubling):gsub("%(as above%)", "")), 99)
  for _ = 1, 20000 do
    deep = bt.Inverter():Add(deep)
  end
  spec.contains(tostring(deep), "deeper than the limit of 256")
end)

spec.test("an agent's nodes are numbered in the order visited", function()
  spec.equal(
    villager():Draw(),
    lines(
      '1. PrioritySelector "day" [running]',
      '├─ 3. Idle "work" [running]',
      '├─ 2. Fail "eat" :Priority(2) [failure]',
      "└─ Idle"
    )
  )
end)

spec.test("without a trace there are statuses and no numbers", function()
  spec.contains(villager():Trace(false):Draw(), '├─ Idle "work" [running]')
end)

spec.test("each format is coloured by status", function()
  local agent = villager()
  spec.contains(agent:Draw({ color = true }), '\27[31m2. Fail "eat" :Priority(2) [failure]\27[0m')
  spec.contains(agent:Draw({ format = "dot" }), '[failure]", fillcolor="#f4b6a6"];', "n1 -> n3;")
  spec.contains(agent:Draw({ format = "mermaid" }), '"):::failure', "n1 --> n3", "classDef failure")
  assert(not agent:Draw({ format = "dot", color = false }):find("#"))
  assert(not agent:Draw({ format = "mermaid", color = false }):find(":::"))
end)

spec.test("names stay text in every format", function()
  local node = bt.Idle():Name('"];\\N &lt;<b>`\27[2J\n%%')
  spec.equal(tostring(node), 'Idle ""];\\N &lt;<b>`\\x1B[2J\\n%%"')
  spec.contains(
    node:Draw({ format = "dot" }),
    [[label="1. Idle \"\"];\\N &amp;lt;<b>`\\x1B[2J\\n%%\""]]
  )
  local label = node:Draw({ format = "mermaid" }):match('^flowchart LR\n  n1%("(.*)"%)$')
  spec.equal(label:gsub("#%d+;", ""):match("[^%w ]"), nil)
  spec.equal((label:gsub("#(%d+);", string.char)), "1. " .. tostring(node))
end)

spec.test("a blackboard is drawn with its parents", function()
  local board =
    bt.Blackboard({ hp = 3, name = "a\27", at = { x = 1 } }, bt.Blackboard({ alarm = false }))
  spec.equal(
    board:Draw(),
    lines(
      "Blackboard",
      "├─ at = {x = 1}",
      "├─ hp = 3",
      '├─ name = "a\\x1B"',
      "└─ parent Blackboard",
      "   └─ alarm = false"
    )
  )
end)
