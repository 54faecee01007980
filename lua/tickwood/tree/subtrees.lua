-- Finds the tree that a Subtree's `which` stands for.
local arguments = require("tickwood.base.arguments")
local description = require("tickwood.tree.description")
local programs = require("tickwood.tree.programs")
local suggest = require("tickwood.base.suggest")

local function named(trees, name)
  if not trees then
    local form = "Subtree was given the name %s, and has no trees; write bt.Subtree(which, trees)"
    error(form:format(arguments.show(name)), 0)
  end
  local tree = trees[name]
  if type(tree) == "nil" then
    local form = "Subtree has no tree %s (its trees are %s)%s"
    local names = table.concat(suggest.names(trees), ", ")
    error(form:format(arguments.show(name), names, suggest.hint(name, trees)), 0)
  end
  return tree
end

---The binding calls this in a tick. A node is compiled once, whichever agent asks for it.
---@param wanted any neither nil nor false
---@param node tickwood.Node the Subtree
---@return table program
function description.defaults.program_of_subtree(wanted, node)
  local tree = wanted
  if type(wanted) == "string" then
    tree = named(node.trees, wanted)
  end
  if not description.is_node(tree) then
    local form = "Subtree needs a node, the name of one of its trees, or nil, and got %s"
    error(form:format(arguments.show(tree)), 0)
  end
  return programs.of(tree)
end
