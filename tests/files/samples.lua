-- Texts of tree files of any size, in each format.
local samples = {}

local WIDTH = 10

-- A tree of `size` nodes in which node n has the children 10n - 8 to 10n + 1.
local function grow(size, make, number)
  number = number or 1
  local children = {}
  for child = WIDTH * (number - 1) + 2, math.min(size, WIDTH * number + 1) do
    children[#children + 1] = grow(size, make, child)
  end
  return make(number, children[1] and children)
end
samples.grow = grow

local function fill(leaves, number)
  return (leaves[number % #leaves + 1]:gsub("#", number))
end

local function nested(document, parent, separator)
  return function(size, leaves)
    return document:format(grow(size, function(number, children)
      return children and parent:format(number, table.concat(children, separator))
        or fill(leaves, number)
    end))
  end
end

local function behavior3(size, leaves)
  local nodes = {}
  grow(size, function(number, children)
    local node = children
        and ('{"name": "MemSequence", "children": [%s]}'):format(table.concat(children, ","))
      or fill(leaves, number)
    nodes[#nodes + 1] = ('"%d": %s'):format(number, node)
    return '"' .. number .. '"'
  end)
  return ('{"root": "1", "nodes": {%s}}'):format(table.concat(nodes, ",\n"))
end

-- `text(size, leaves)` puts each of the leaves in turn under sequences, with its number for "#".
-- The plain leaf is the function `step`. Of the mixed ones, three in five have a setting that no
-- other node has, and `go` takes arguments.
samples.formats = {
  {
    name = "Tickwood",
    text = nested(
      '{"tickwood": 1, "root": %s}',
      '{"type": "Sequencer", "name": "n%d", "children": [%s]}',
      ",\n"
    ),
    plain = { '{"leaf": "step", "name": "n#"}' },
    mixed = {
      '{"leaf": "step", "name": "n#"}',
      '{"type": "Succeed"}',
      '{"leaf": "go", "args": {"to": "post#"}}',
      '{"type": "Wait", "seconds": #}',
      '{"type": "Check", "expression": "hp < #"}',
    },
  },
  {
    name = "BehaviorTree.CPP",
    text = nested(
      '<root BTCPP_format="4"><BehaviorTree>%s</BehaviorTree></root>',
      '<Sequence name="n%d">%s</Sequence>',
      "\n"
    ),
    plain = { '<step name="n#"/>' },
    mixed = {
      '<step name="n#"/>',
      "<AlwaysSuccess/>",
      '<go to="{post#}"/>',
      '<Sleep msec="#"/>',
      '<ScriptCondition code="hp &lt; #"/>',
    },
  },
  {
    name = "Behavior3",
    text = behavior3,
    plain = { '{"name": "step"}' },
    mixed = {
      '{"name": "step"}',
      '{"name": "Succeeder"}',
      '{"name": "go", "properties": {"to": "post#"}}',
      '{"name": "Wait", "properties": {"milliseconds": #}}',
      '{"name": "step", "title": "step #"}',
    },
  },
  {
    name = "behavior3editor",
    text = nested('{"root": %s}', '{"id": %d, "name": "Sequence", "children": [%s]}', ",\n"),
    plain = { '{"id": #, "name": "step"}' },
    mixed = {
      '{"id": #, "name": "step"}',
      '{"id": #, "name": "Now", "output": ["now"]}',
      '{"id": #, "name": "go", "args": {"to": "post#"}}',
      '{"id": #, "name": "Wait", "args": {"time": #}}',
      '{"id": #, "name": "Check", "args": {"value": "hp < #"}}',
    },
  },
}

samples.leaves = {
  step = function(actor)
    actor.steps = actor.steps + 1
    return true
  end,
  go = function(_, _, _, args)
    return args.to ~= nil
  end,
}

return samples
