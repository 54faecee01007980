local bt = require("tickwood")
local description = require("tickwood.tree.description")
local random_tree = require("support.random_tree")
local spec = require("support.spec")
local support = require("files.support")

local test, equal = spec.test, spec.equal

local function run(tree, seed)
  local actor = random_tree.actor()
  local agent = tree:Spawn(actor, {
    parent = bt.Blackboard(random_tree.values()),
    seed = seed,
    on_error = function() end,
  })
  for _, frame in ipairs(random_tree.inputs(seed, 25)) do
    random_tree.apply(frame, agent)
    agent:Tick(frame.dt)
    table.insert(actor.log, random_tree.observe(agent))
  end
  return table.concat(actor.log, "\n")
end

-- The generator names its leaves, but not the functions that stand as tests and numbers.
local function name_operands(tree, leaves, prefix)
  local count = 0
  prefix = prefix or "operand "
  local function name(value)
    if type(value) == "function" then
      count = count + 1
      leaves[prefix .. count] = value
    end
  end
  description.search(tree, function(node)
    name(node.operand)
    name(node.fail)
    name(node.score)
    name(node.stickiness)
    if node.trees then
      count = count + 1
      name_operands(node.trees.inner, leaves, prefix .. count .. ".")
    end
    for _, modifier in ipairs(node.modifiers) do
      name(modifier.operand)
      name(modifier.seconds)
    end
    for _, transition in ipairs(node.transitions or {}) do
      name(transition.test)
    end
  end)
end

test("a random tree behaves the same after Dump and Parse, and dumps the same again", function()
  for seed = 1, 300 do
    local tree, leaves = random_tree.new(seed, { shared = true, declared = seed % 2 == 0 })
    leaves.Rotate = random_tree.Rotate
    name_operands(tree, leaves)
    local text = bt.Dump(tree, leaves)
    local loaded = bt.Parse(text, leaves, { methods = true })
    equal(run(loaded, seed), run(tree, seed), "seed " .. seed)
    equal(bt.Dump(loaded), text, "seed " .. seed)
  end
end)

test("a dump reads as one would write it", function()
  local tree = bt.Selector("guard"):Add(
    bt.Action("flee", print):While("hp < 25"),
    bt.Cooldown(0.1):Add(bt.Do("swing", print)),
    bt.Action("patrol", print)
  )
  equal(
    bt.Dump(tree),
    [[
{
  "tickwood": 1,
  "root": {
    "type": "Selector",
    "name": "guard",
    "children": [
      {"leaf": "flee", "while": "hp < 25"},
      {
        "type": "Cooldown",
        "seconds": 0.1,
        "child": {"type": "Do", "leaf": "swing"}
      },
      "patrol"
    ]
  }
}
]]
  )
end)

test("values come back exactly", function()
  for _, value in ipairs({ false, 3, 3.0, 0.1 + 0.2, 1e300, 'a"\\\n\0\27é', { 1, { a = {} } } }) do
    local agent = bt.Parse(bt.Dump(bt.Set("x", value))):Spawn()
    agent:Tick()
    equal(agent.blackboard.x, value)
    equal(math.type and math.type(agent.blackboard.x), math.type and math.type(value))
  end
  equal(bt.Parse(bt.Dump(bt.Wait(math.huge))):Spawn():Tick(1e6), "running")
end)

test("a subtree that doubles at each level is written once a level", function()
  local tree = bt.Succeed()
  for _ = 1, 15 do
    tree = bt.Sequencer():Add(tree, tree)
  end
  local text = bt.Dump(tree)
  assert(#text < 3000, #text)
  equal(bt.Parse(text):Spawn():Tick(), "success")
end)

test("what JSON cannot hold is an error that names each place", function()
  local tree = bt.Sequencer("all"):Add(
    function() end,
    bt.Set("x", { print }):Name("store"),
    bt.Set("y", { 1, a = 2 }),
    bt.Set("z", "\255"),
    bt.Idle():When(function() end)
  )
  spec.raises(
    function()
      bt.Dump(tree)
    end,
    "has no name",
    "all/store[2]: JSON cannot hold a function",
    "the key 1",
    "not UTF-8",
    "all/Idle[5]"
  )
end)

test("edits to a loaded tree are dumped too", function()
  local leaves = support.scripted({ a = "S", b = "S" })
  local tree = bt.Parse(support.xml("<Sequence><a/></Sequence>"), leaves)
  tree:Add(bt.Parse(support.xml('<b _skipIf="1"/>'), leaves):When("false"))
  support.expect(bt.Dump(tree), { a = "S", b = "S" }, "a F")
end)

test("a ForEach that resumes does so after a round trip", function()
  local tree = bt.ForEach("posts", "post", { resume_after_halt = true }):Add(bt.Succeed())
  local agent = bt.Parse(bt.Dump(tree)):Spawn(nil, { blackboard = { posts = { "a", "b" } } })
  agent:Tick()
  agent:Halt()
  agent:Tick()
  spec.equal(agent.blackboard.post, "b")
end)
