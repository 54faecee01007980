local bt = require("tickwood")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

local KEYS = { hp = "number", stunned = "boolean", posts = "table", target = "any" }

local function refuses(node, ...)
  raises(function()
    node:Spawn()
  end, "keys_test.lua:", ...)
end

local function refuses_write(bb, key, value, ...)
  local before = bb[key]
  raises(function()
    bb[key] = value
  end, "keys_test.lua:", ...)
  equal(bb[key], before)
end

test("a key that is not declared is an error at Spawn, wherever a node names it", function()
  local idle = bt.Idle()
  for _, node in ipairs({
    idle:While("not stuned"),
    idle:When(bt.Received("hit", "stuned")),
    idle:Chance(1, "stuned"),
    bt.Set("stuned", true),
    bt.Compute("hp", "stuned and 1"),
    bt.Parallel({ fail = "stuned" }),
    bt.PrioritySelector():Add(idle:Priority("stuned")),
    bt.StateMachine():State("a", idle):Transition("a", "a", "stuned"),
    bt.Scope({ dazed = "stuned" }):Add(idle),
    bt.Scope({}, { unmapped = "share" }):Add(idle:While("stuned")),
    bt.ForEach("stuned", "target"):Add(idle),
    bt.ForEach("posts", "stuned"):Add(idle),
  }) do
    refuses(bt.Sequencer():Add(node):Keys(KEYS), "'stuned'", "did you mean 'stunned'?")
    node:Spawn()
  end
end)

test("a write of another key or type is refused, and changes nothing", function()
  local tree = bt.Idle():Keys(KEYS)
  local bb = tree:Spawn(nil, { blackboard = { hp = 3 } }).blackboard
  refuses_write(bb, "hpp", 1, "did you mean 'hp'?")
  refuses_write(bb, "hp", "full", "a string", "declared as a number")
  refuses_write(bb, "posts", false, "declared as a table")
  bb.hp, bb.posts, bb.target = nil, {}, print
  equal(bb:Keys(), { "posts", "target" })
  raises(function()
    tree:Spawn(nil, { blackboard = { hp = true } })
  end, "keys_test.lua:", "declared as a number")
  refuses(bt.Set("hp", "full"):Keys(KEYS), "declared as a number")
end)

test("a wrong write in a tick is an error of that tick", function()
  local agent = bt.Received("hit", "hp"):Name("hurt"):Keys(KEYS):Spawn()
  agent:Send("hit", "hard")
  raises(function()
    agent:Tick()
  end, "hurt", "declared as a number")
end)

test("the error for a key that is not set suggests one that is", function()
  local parent = bt.Blackboard({ target = { x = 1 } })
  local function fault(expression)
    return raises(function()
      bt.Check(expression):Spawn(nil, { blackboard = { hp = 1 }, parent = parent }):Tick()
    end)
  end
  spec.contains(fault("hp > 0 and hpp < 25"), "'hpp' is not set", "did you mean 'hp'?")
  spec.contains(fault("tagret.x > 0"), "did you mean 'target'?")
  equal(fault("hpp or ammo > 0"):find("did you mean"), nil)
end)

test("parents and shared blackboards are not the agent's own, and take anything", function()
  local shared, world = bt.Blackboard(), bt.World()
  bt.Idle():Keys(KEYS):Spawn(nil, { blackboard = shared })
  local agent = world:Spawn(bt.Idle():Keys(KEYS))
  shared.other, world.blackboard.other = 1, 2
  equal({ shared.other, agent.blackboard.other }, { 1, 2 })
end)

test("Keys returns a new node, and adds to what it declared before", function()
  local plain = bt.Check("hp and mood")
  local partly = plain:Keys({ hp = "number" })
  plain:Spawn().blackboard.other = 1
  refuses(partly, "'mood'")
  partly:Keys({ mood = "string" }):Name("kept"):Spawn()
  refuses(bt.Check("hp"):Keys({}), "'hp'")
  refuses_write(bt.Catch():Add(bt.Idle():Keys({})):Spawn().blackboard, "hp", 1, "not declared")
end)

test("a branch's declaration binds that branch, and leaves the rest of the tree free", function()
  local fight = bt.Idle():While("hp > 0"):Keys({ hp = "number" })
  local bb = bt.Selector():Add(fight, bt.Check("mood")):Spawn().blackboard
  bb.other = 1
  refuses_write(bb, "hp", "full", "declared as a number")
  refuses(bt.Selector():Add(fight:When("mood"), bt.Idle()), "'mood'")
  bt.Selector():Add(fight:When("mood"), bt.Idle()):Keys({ mood = "any" }):Spawn()
  refuses(bt.Selector():Add(fight):Keys({ hp = "string" }), "give it one type")
end)

test("a Scope's private keys are its own to declare", function()
  local function scoped(child)
    return bt.Scope({ amount = "hp" }):Add(child):Keys(KEYS)
  end
  local agent = scoped(bt.Sequencer({ bt.Set("step", 2), bt.Compute("amount", "step") })):Spawn()
  equal({ agent:Tick(), agent.blackboard.hp }, { "success", 2 })
  refuses(scoped(bt.Check("stpe"):Keys({ step = "number" })), "did you mean 'step'?")
  refuses(scoped(bt.Idle():Keys({ amount = "string" })), "give it one type")
  refuses_write(scoped(bt.Check("step")):Spawn().blackboard, "step", 1, "not declared")
end)

test("a reload takes the new declaration, and keeps the values", function()
  local agent = bt.Idle():Spawn(nil, { blackboard = { hp = 3, old = 1 } })
  local bb = agent.blackboard
  agent:Reload(bt.Idle():Keys(KEYS))
  equal({ bb.hp, bb.old }, { 3, 1 })
  refuses_write(bb, "old", 2, "not declared")
  bb.old = nil
  agent:Reload(bt.Idle())
  bb.old = 2
  equal(bb.old, 2)
end)

test("a save opens whole, and the declaration still holds afterwards", function()
  local saved = bt.Idle():Spawn(nil, { blackboard = { posts = false, old = 1 } }):Save()
  local agent = bt.Idle():Keys(KEYS):Spawn()
  agent:Restore(saved)
  equal({ agent.blackboard.posts, agent.blackboard.old }, { false, 1 })
  refuses_write(agent.blackboard, "hp", "full", "declared as a number")
end)

test("a declaration is read from a file, written to one, and drawn", function()
  local tree = bt.Parse({ tickwood = 1, root = { type = "Idle", keys = { hp = "number" } } })
  refuses_write(tree:Spawn().blackboard, "hpp", 1, "did you mean 'hp'?")
  spec.contains(bt.Dump(tree), '"keys": {"hp": "number"}')
  spec.contains(bt.Dump(bt.Idle():Keys({})), '"keys": {}')
  spec.contains(tree:Draw(), ":Keys(hp)")
end)

test("a wrong declaration is an error at its line", function()
  for message, keys in pairs({
    ['did you mean "number"'] = { hp = "numbr" },
    ['such as {hp = "number"}'] = { "hp" },
    ["got nil"] = false,
  }) do
    raises(function()
      bt.Idle():Keys(keys or nil)
    end, "keys_test.lua:", message)
  end
end)
