-- The node types of other runtimes, which Tickwood's format names as in "btcpp.Repeat".
require("tickwood.base.blame").exempt()

local foreign = {}

---What a foreign type's `build` is given.
---@class tickwood.ForeignUse
---@field name string the type, without its family
---@field family string
---@field args table
---@field input string[]
---@field output string[]
---@field children tickwood.Node[]
---@field skips boolean whether a child may answer SKIPPED
---@field setting tickwood.Setting
---@field place tickwood.Place
---@field problems? tickwood.Problems
local Use = {}
Use.__index = Use
foreign.Use = Use

---For a setting that cannot be read. A game may have notations of its own for those, so a dry run
---warns and goes on with `fallback`. Otherwise it raises.
---@param message string
---@param fallback any
---@return any fallback
function Use:excuse(message, fallback)
  if not (self.setting.lenient and self.problems) then
    error(message, 0)
  end
  self.problems:warn(self.place, "%s; with stubs it is taken as %s", message, tostring(fallback))
  return fallback
end

---@class tickwood.ForeignType
---@field min integer the fewest children
---@field max number the most
---@field build fun(use: tickwood.ForeignUse): tickwood.Node, boolean? true if the node is one that
---Tickwood's format can hold as it is
---@field properties? table<string, boolean> the `args` that it reads, if others only get a warning
---@field ports? table<string, boolean> the same, if others are errors
---@field vary? fun(use: tickwood.ForeignUse): any the `operand` or the `tick` that `build` would give
---its node, if that is all that depends on the `args`; or nil. The use has no children and no place.
---@field internal? boolean made by the reader, so that a leaf of the same name does not replace it
---@field knows_skipped? boolean its children may answer SKIPPED

local FAMILIES = {
  btcpp = "tickwood.files.btcpp.nodes",
  btcpp3 = "tickwood.files.btcpp.nodes",
  b3 = "tickwood.files.behavior3.nodes",
  b3lua = "tickwood.files.editor.nodes",
  b3ts = "tickwood.files.editor.nodes",
}

---@param type_name string
---@return table<string, tickwood.ForeignType>? types those of its family, if it has one
---@return string? family
---@return string? name
function foreign.family(type_name)
  local family, name = type_name:match("^(%w+)%.(.*)$")
  return FAMILIES[family] and require(FAMILIES[family]), family, name
end

---Appends a list of children, and returns the parent.
---@param parent tickwood.Node
---@param children tickwood.Node[]
---@return tickwood.Node
function foreign.adopt(parent, children)
  for _, child in ipairs(children) do
    parent:Add(child)
  end
  return parent
end

return foreign
