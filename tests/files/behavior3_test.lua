local bt = require("tickwood")
local json = require("tickwood.json")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, expect = spec.test, spec.equal, support.expect

-- A tree as the editor saves it, from {name, child..., property = value}.
local function tree(root, id, title)
  local nodes, count = {}, 0
  local function add(node)
    count = count + 1
    local own = "n" .. count
    node = type(node) == "string" and { node } or node
    local saved, children = { id = own, name = node[1], title = node[1], properties = {} }, {}
    for key, value in pairs(node) do
      saved.properties[key] = type(key) == "string" and value or nil
    end
    for index = 2, #node do
      children[index - 1] = add(node[index])
    end
    nodes[own], saved.child, saved.children =
      saved, #children == 1 and children[1] or nil, children[2] and children
    return own
  end
  return { id = id, title = title, root = add(root), nodes = nodes }
end

-- stylua: ignore
local CASES = {
  { "Sequence starts again on each tick", { "Sequence", "a", "b" }, { a = "SSF", b = "R" }, "a b R, a b R, a -b F" },
  { "Priority starts again on each tick", { "Priority", "a", "b" }, { a = "FS", b = "R" }, "a b R, a -b S" },
  { "MemSequence resumes", { "MemSequence", "a", "b" }, { a = "S", b = "RS" }, "a b R, b S" },
  { "MemPriority resumes", { "MemPriority", "Failer", { "Inverter", "Succeeder" }, "a" }, { a = "RS" }, "a R, a S" },
  { "Repeater ends as its last pass did", { "Repeater", "a", maxLoop = "2" }, { a = "SFFS" }, "a R, a F, a R, a S" },
  { "Repeater has no end by default", { "Repeater", "a" }, { a = "FS" }, "a R, a R, a R" },
  { "RepeatUntilFailure ends in failure", { "RepeatUntilFailure", "a", maxLoop = -1 }, { a = "SF" }, "a R, a F" },
  { "RepeatUntilFailure succeeds when spent", { "RepeatUntilFailure", "a", maxLoop = 2 }, { a = "S" }, "a R, a S" },
  { "RepeatUntilSuccess fails when spent", { "RepeatUntilSuccess", "a", maxLoop = 2 }, { a = "FFS" }, "a R, a F, a S" },
  { "a RepeatUntil of 0 is an error", { "RepeatUntilSuccess", "a", maxLoop = 0 }, { a = "S" }, "E" },
  { "Limiter counts failures too", { "Limiter", "a", maxLoop = 2 }, { a = "FRS" }, "a F, a R, a S, F" },
  { "MaxTime fails even over success", { "MaxTime", "a", maxTime = 1000 }, { a = "RRS" }, "a R, a R, a F" },
  { "Wait ends only past its time", { "Wait", milliseconds = 1000 }, {}, "R, R, S" },
  { "composites stop at an error", { "Priority", "Error", "a" }, { a = "S" }, "E" },
  { "a decorator without a child is an error", { "Inverter" }, {}, "E" },
}

for _, case in ipairs(CASES) do
  test(case[1], function()
    expect(json.encode(tree(case[2])), case[3], case[4])
  end)
end

test("the dialect decides whether Limiter limits, and MaxTime's unit", function()
  expect(
    json.encode(tree({ "Limiter", "a", maxLoop = 1 })),
    { a = "S" },
    "a S, a S",
    { options = { dialect = "js" } }
  )
  local timed = json.encode(tree({ "MaxTime", "a", maxTime = 1 }))
  expect(timed, { a = "R" }, "a R, a R, a -a F", { options = { dialect = "python" } })
end)

test("a project runs its selected tree, whose nodes may be other trees", function()
  local project = {
    selectedTree = "t2",
    trees = {
      tree("a", "t1", "Inner"),
      tree({ "Inverter", "t1" }, "t2", "Outer"),
      { id = "t3", root = json.null },
    },
  }
  expect(json.encode(project), { a = "S" }, "a F")
  local saved = json.encode({ name = "game", data = project, path = "C:\\game.b3" })
  expect(saved, { a = "S" }, "a S", { options = { tree = "Inner" } })
  expect(saved, { a = "S" }, "a S", { options = { tree = "t1" } })
  spec.raises(function()
    bt.Parse(saved, nil, { tree = "Iner" })
  end, 'did you mean "Inner"?')
end)

test("a Template gets the properties, old parameters and the title", function()
  local saved = tree({ "Is.it(near)?", range = "{{reach}}" })
  saved.properties, saved.nodes.n1.parameters, saved.nodes.n1.title =
    { reach = 5 }, { old = 1 }, "近"
  local seen
  local template = bt.Template(function(args, _, use)
    seen = { args, use.title }
    return bt.Succeed()
  end)
  expect(json.encode(saved), {}, "S", { leaves = { ["Is.it(near)?"] = template } })
  equal(seen, { { range = 5, old = 1 }, "近" })
end)

test("a leaf of the game's replaces a built-in node of its name", function()
  expect(json.encode(tree({ "Wait", milliseconds = 1 })), { Wait = "F" }, "Wait F")
end)

test("faults name the tree and the node", function()
  local saved = tree({ "Sequence", { "Limiter", "Runner" }, "Runner" }, "t", "Main")
  saved.nodes.n4 = nil
  support.refuses(
    json.encode(saved),
    'tree "Main": node "n2": Limiter needs the property maxLoop',
    'node "n4": there is no node'
  )
end)
