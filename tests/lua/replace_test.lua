-- What a game's classes build on: Replace, Method, and instances as hooks.
local bt = require("tickwood")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

local function say(word, answer)
  return bt.Action(word, function(log)
    log[#log + 1] = word
    return answer ~= false
  end)
end

local function story(tree, values)
  local log = {}
  tree:Spawn(log, { blackboard = values }):Tick()
  return table.concat(log, " ")
end

test("a stand-in keeps the place's name and modifiers, and the original stays", function()
  local soldier = bt.Selector():Add(say("swing"):Name("attack"):When("armed"), say("flee"))
  local shoot = say("shoot")
  local archer = soldier:Replace({ attack = shoot })
  equal({ story(archer, { armed = true }), story(archer) }, { "shoot", "flee" })
  equal({ story(soldier, { armed = true }), story(shoot) }, { "swing", "shoot" })
  equal(archer:Spawn({}):Status("attack"), "waiting")
  archer:Add(say("more"))
  equal(#soldier.children, 2)
end)

test("a name swaps every node that has it, and a path only those at its end", function()
  local step = bt.Sequencer():Add(say("step"))
  local inner = bt.Sequencer("day"):Add(step)
  local tree = bt.Sequencer("day"):Add(step, bt.Sequencer("night"):Add(step, inner))
  equal(story(tree:Replace({ step = say("x") })), "x x x")
  equal(story(tree:Replace({ ["night/step"] = say("x") })), "step x step")
  equal(story(tree:Replace({ ["day/step"] = say("x") })), "x step step")
  equal(story(tree:Replace({ ["night/day/step"] = say("x"), step = say("y") })), "y y x")
  equal(story(tree:Replace({ day = say("x") })), "x")
end)

test("tests, states and unnamed nodes are found as agent:Status finds them", function()
  local sees = bt.Condition("sees", error)
  equal(story(say("aim"):When(sees):Replace({ sees = bt.Check("true") })), "aim")
  local machine = bt.StateMachine("mind"):State("hunt", say("chase"))
  equal(story(machine:Replace({ ["mind/hunt"] = say("x") })), "x")
  equal(story(bt.Sequencer("day"):Add(bt.Wait(5)):Replace({ ["day/Wait"] = say("x") })), "x")
end)

test("a Service's function is swapped alone by its parameter's name", function()
  local tree = bt.Service(1, error):Name("look"):Add(say("walk"))
  local function peek(log)
    log[#log + 1] = "peek"
  end
  equal(story(tree:Replace({ look = { fn = peek } })), "peek walk")
  equal(story(tree:Replace({ look = { fn = peek }, walk = say("run") })), "peek run")
end)

test("a wrong name or stand-in is an error at its line", function()
  local tree = bt.Service(1, print):Name("look"):Add(say("attack"):When(bt.Check("a"):Name("ok")))
  for message, wanted in pairs({
    ['did you mean "attack"'] = { atack = bt.Idle() },
    ['no node "lok/attack"'] = { ["lok/attack"] = bt.Idle() },
    ["must be a node or a function, got 5"] = { attack = 5 },
    ["Condition, Check or Received"] = { ok = bt.Idle() },
    ["the options are fn"] = { look = { tick = print } },
    ["under a name"] = { bt.Idle() },
    ["must be a table"] = bt.Idle(),
  }) do
    raises(function()
      tree:Replace(wanted)
    end, "replace_test.lua:", message)
  end
end)

test("a subtree that doubles at each level is visited once, and depth has its limit", function()
  local tree = say("leaf")
  for level = 1, 100 do
    tree = bt.Sequencer("level" .. level):Add(tree, tree)
  end
  local found = tree:Replace({ ["level2/level1/leaf"] = bt.Idle() })
  for _ = 1, 100 do
    found = found.children[2]
  end
  equal(found.kind, "Idle")
  for _ = 1, 5000 do
    tree = bt.Inverter():Add(tree)
  end
  raises(function()
    tree:Replace({ leaf = bt.Idle() })
  end, "256 nodes deep")
end)

test("a loaded tree is dumped with its stand-ins", function()
  local twice = bt.Template(function(_, children)
    return bt.Sequencer():Add(bt.Sequencer():Add(children[1], children[1]))
  end)
  local tree = bt.Parse(
    { tickwood = 1, root = { leaf = "twice", "a" } },
    { twice = twice, a = print }
  )
  spec.contains(bt.Dump(tree:Replace({ a = bt.Wait(7) })), '"twice"', '"seconds": 7')
end)

local Soldier = {}
Soldier.__index = Soldier
function Soldier:attack(bb, dt)
  bb.blow = ("%s swings for %g"):format(self.name, dt)
  return bt.RUNNING
end

test("Method looks its method up on each call, so an override counts", function()
  local Archer = setmetatable({}, Soldier)
  Archer.__index = Archer
  local agent = bt.Method("attack"):Spawn(setmetatable({ name = "Ada" }, Archer))
  equal({ agent:Tick(0.5), agent.blackboard.blow }, { "running", "Ada swings for 0.5" })
  equal(agent:Running(), { "attack" })
  function Archer.attack()
    return false
  end
  equal(agent:Tick(), "failure")
end)

test("a missing method or actor is an error with the remedy", function()
  raises(function()
    bt.Method("atack"):Spawn(setmetatable({}, Soldier)):Tick()
  end, 'no method "atack"; did you mean "attack"?')
  raises(function()
    bt.Method("attack"):Spawn():Tick()
  end, "give one to Spawn")
  raises(function()
    bt.Method(print)
  end, "replace_test.lua:", "name must be a string")
end)

test("a Method stays one in drawings, files, reloads and saves", function()
  local function build()
    return bt.Sequencer():Add(bt.Compute("n", "(n or 0) + 1"), bt.Method("attack"):Name("strike"))
  end
  spec.contains(build():Draw(), 'Method("attack") "strike"')
  equal(bt.Method("attack"):Draw():match("Method[^\n]*"), 'Method("attack")')
  spec.contains(bt.Dump(build()), '{"type": "Method", "method": "attack", "name": "strike"}')

  local actor = setmetatable({ name = "Ada" }, Soldier)
  local agent, again = build():Spawn(actor), build():Spawn(actor)
  agent:Tick()
  agent:Reload(build())
  again:Restore(agent:Save())
  equal({ again:Tick(), again.blackboard.n, again:Running() }, { "running", 1, { "strike" } })
end)

test("a file may hold a Method only if it may call methods", function()
  local file = { tickwood = 1, root = { type = "Method", method = "attack" } }
  raises(function()
    bt.Parse(file)
  end, "methods = true")
  local tree = bt.Parse(file, nil, { methods = true })
  equal(tree:Spawn(setmetatable({ name = "Ada" }, Soldier)):Tick(), "running")
end)

test("an instance of a class gives an Action its methods as hooks", function()
  local Walk, log = {}, {}
  Walk.__index = Walk
  function Walk:start()
    return self.steps
  end
  function Walk:tick(_, _, dt, state)
    log[#log + 1] = self.steps + dt + state
    return true
  end
  function Walk:stop(_, _, outcome, state)
    log[#log + 1] = ("%s %d %d"):format(outcome, self.steps, state)
  end
  bt.Action("walk", setmetatable({ steps = 3 }, Walk)):Spawn():Tick(0.5)
  equal(log, { 6.5, "success 3 3" })
end)

test("it takes the paths that an agent gives for a node with a clean-up", function()
  local sit = bt.Sequencer("rest"):Add(bt.Idle():Name("sit")):OnHalt(bt.Idle():Name("stand"))
  for _, tree in ipairs({ bt.Sequencer("day"):Add(sit), bt.StateMachine("day"):State("noon", sit) }) do
    local agent = tree:Spawn()
    agent:Tick()
    local sitting = agent:Running({ paths = true })[1]
    agent:Halt({ gently = true })
    agent:Tick()
    local standing = agent:Running({ paths = true })[1]

    local log = {}
    local kneel = bt.Sequencer():Add(say("kneel"), bt.Idle())
    agent = tree:Replace({ [sitting] = kneel, [standing] = say("rise") }):Spawn(log)
    agent:Tick()
    agent:Halt({ gently = true })
    agent:Tick()
    equal(log, { "kneel", "rise" })
  end
end)
