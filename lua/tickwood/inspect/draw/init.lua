-- Draws a tree, a live agent or a blackboard.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local formats = require("tickwood.inspect.draw.formats")
local rows = require("tickwood.inspect.draw.rows")
blame.exempt()

local draw = {}

---@class tickwood.DrawOptions
---@field format? "text"|"dot"|"mermaid"
---@field color? boolean|"auto" By default text is plain and pictures are coloured.

local function on_color_terminal()
  local found, terminal = pcall(require, "tickwood.terminal")
  local getenv = os and os.getenv or function() end
  return found
    and terminal.is_terminal("stdout")
    and (getenv("NO_COLOR") or "") == ""
    and getenv("TERM") ~= "dumb"
end

---The tree as plain text. It need not be finished.
---@param node table
---@return string
function draw.text(node)
  return formats.text(rows.of_node(node, false), false)
end

---@param subject any A node, an agent or a blackboard.
---@param options? tickwood.DrawOptions
---@return string
function draw.Draw(subject, options)
  options = arguments.options("Draw", options, { format = "format", color = "color" })
  local sort = core.type(subject)
  local list
  if sort == "agent" then
    list = rows.of_agent(subject)
  elseif sort == "blackboard" then
    list = rows.of_blackboard(subject)
  elseif description.is_node(subject) then
    list = rows.of_node(subject, true)
  else
    blame.raise("Draw: expected a node, an agent or a blackboard, got %s", arguments.show(subject))
  end
  local format, color = options.format or "text", options.color
  if format ~= "text" then
    color = color ~= false
  elseif color == "auto" then
    color = on_color_terminal()
  end
  return formats[format](list, color == true)
end

return draw
