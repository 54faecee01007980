local bt = require("tickwood")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal

local function nothing() end

local function traced(tree, actor, values)
  local agent = tree:Spawn(actor, { blackboard = values, on_error = nothing }):Trace(true)
  agent:Tick()
  return agent
end

local function says(agent, name, sentence)
  equal(agent:Explain(name):match("[^\n]*"), sentence)
end

local function with(source, actor, values)
  return traced(bt.Check(source):Name("c"), actor, values):Explain():match(", with (.*)%.$")
end

test("each part is given as it was read, and nothing is called again", function()
  local fields, reads = { hp = 80, max_hp = 100 }, 0
  local actor = setmetatable({}, {
    __index = function(_, key)
      reads = reads + 1
      return fields[key]
    end,
  })
  local agent = traced(bt.Idle():Name("flee"):While("actor.hp < actor.max_hp / 4"), actor)
  fields.hp = 1
  local cause = "`actor.hp < actor.max_hp / 4` was false, with actor.hp = 80 and actor.max_hp = 100"
  says(agent, "flee", "`flee` did not start, because " .. cause .. ".")
  equal(reads, 2)
end)

test("an object is shown by the __tostring or name that it had", function()
  local pos = setmetatable({ x = 1 }, {
    __tostring = function(self)
      return "(" .. self.x .. ")\nmore"
    end,
  })
  local agent = traced(bt.Check("actor.pos.x > 5"):Name("c"), { pos = pos })
  pos.x = 2
  spec.contains(agent:Explain(), "with actor.pos = (1) and actor.pos.x = 1.")
  equal(with("foe", nil, { foe = { name = "goblin" } }), "foe = goblin")
  equal(with("foe", nil, { foe = setmetatable({}, { __index = { name = "orc" } }) }), "foe = orc")
  equal(with("foe", nil, { foe = setmetatable({}, { __tostring = error }) }), "foe = an object")
  equal(with("foe", nil, { foe = setmetatable({}, { __index = error }) }), "foe = an object")
  equal(with("foe", nil, { foe = { name = ("é"):rep(99) } }), "foe = " .. ("é"):rep(31))
end)

test("a nameless object that only leads to another part is left out", function()
  equal(with("#actor.seen > 0", { seen = {} }), "#actor.seen = 0")
  equal(with("a and ab.c", nil, { a = {}, ab = { c = "x" } }), 'a = an object and ab.c = "x"')
end)

test("a call that is made twice is shown with both results", function()
  local actor = { n = 0 }
  function actor:roll()
    self.n = self.n + 1
    return self.n
  end
  equal(with("actor:roll() == actor:roll()", actor), "actor:roll() = 1 and actor:roll() = 2")
end)

test("a __tostring may stop the trace", function()
  local foe = setmetatable({}, {
    __tostring = function()
      bt.Self():Trace(false)
      return "foe"
    end,
  })
  equal(traced(bt.Check("foe and foe.hp == nil"), nil, { foe = foe }):Status(), bt.SUCCESS)
end)

test("what a Compute, a Wait and a Priority read of the game is shown", function()
  local actor = { hp = 4, fear = 1 }
  local agent = traced(bt.Compute("half", "actor.hp / 2"):Name("c"), actor)
  says(agent, "c", "`c` succeeded, and set half = 2, with actor.hp = 4.")
  agent = traced(bt.Wait("actor.hp"):Name("w"), actor)
  says(agent, "w", "`w` is waiting, with 4 s left; its time was `actor.hp`, with actor.hp = 4.")
  local flee = bt.Inverter():Add(bt.Idle():Priority("actor.fear * 2")):Name("flee")
  agent = traced(bt.PrioritySelector():Add(flee, bt.Idle():Priority(3)), actor)
  spec.contains(
    agent:Explain("flee"),
    "priority of `flee` was `actor.fear * 2`, with actor.fear = 1."
  )
end)

test("a test is given only what it read itself", function()
  local values = { hp = 5, mode = "z" }
  local function told(second)
    local agent = traced(bt.Idle():Name("x"):When("hp > 1"):When(second), nil, values)
    return agent:Explain("x"):match(", with (.*)%.$")
  end
  equal(told("mode == 'hp'"), 'mode = "z"')
  equal(told("mode == 'a' and hp > 1"), 'mode = "z"')
end)

test("a write belongs to the node whose hook or score made it", function()
  local sleep = bt.Action("sleep", {
    stop = function(_, bb)
      bb.bed = "freed"
    end,
  })
  local flee = bt.Action("flee", { start = nothing }):When("alarm")
  local agent = traced(bt.ReactiveSelector():Add(flee, sleep))
  agent.blackboard.alarm = true
  agent:Tick()
  says(agent, "flee", "`flee` is running.")
  says(agent, "sleep", '`sleep` was pre-empted by `flee`; as it stopped, it set bed = "freed".')

  agent = traced(sleep:While("not alarm"))
  agent.blackboard.alarm = true
  agent:Tick()
  spec.contains(agent:Explain("sleep"), "was halted, because", 'it set bed = "freed"')
  agent = traced(sleep)
  agent:Halt()
  spec.contains(agent:Explain(), 'by the host; as it stopped, it set bed = "freed"')

  local scored = bt.Idle():Name("idle"):Priority(function(_, bb)
    bb.asked = true
    return 1
  end)
  says(
    traced(bt.PrioritySelector():Add(scored)),
    "idle",
    "`idle` is running, and set asked = true."
  )
end)

test("a halt is told even if the node starts again in the same tick", function()
  local sleep = bt.Action("sleep", {
    start = nothing,
    tick = function()
      return false
    end,
  })
  local agent = traced(bt.ReactiveSelector():Add(sleep, bt.Wait(3):Name("work")))
  agent:Tick()
  local again = "Then it started again, and is waiting, with 3 s left."
  says(agent, "work", "`work` was pre-empted by `sleep`. " .. again)
  spec.contains(agent:Explain("work"), "\n  `sleep` failed.")

  local work = bt.Wait(3):Name("work")
  agent = traced(bt.ReactiveSelector():Add(sleep, work:When("not tired"), bt.Idle()))
  agent.blackboard.tired = true
  agent:Tick()
  spec.contains(agent:Explain("work"), "pre-empted by `sleep`. Then it did not start, because")

  agent = traced(bt.StateMachine("m"):State("a", work):Transition("a", "a", "again"))
  agent.blackboard.again = true
  agent:Tick()
  spec.contains(agent:Explain("work"), "`m` went to the state `a` when `again` was true", again)
end)
