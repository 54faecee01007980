-- Draws a tree, a live agent or a blackboard.
local formats = require("tickwood.draw.formats")
local printable = require("tickwood.printable")
local rows = require("tickwood.draw.rows")

local draw = {}

---@class tickwood.DrawOptions
---@field format? "text"|"dot"|"mermaid"
---@field color? boolean|"auto" By default text is plain and pictures are coloured.

local function on_color_terminal()
  local found, terminal = pcall(require, "tickwood.terminal")
  return found
    and terminal.is_terminal("stdout")
    and (os.getenv("NO_COLOR") or "") == ""
    and os.getenv("TERM") ~= "dumb"
end

local function options_fault(options)
  if type(options) ~= "table" then
    return 'the options must be a table, such as {format = "dot"}, not ' .. printable.value(options)
  end
  for key, value in pairs(options) do
    if key == "format" and not formats[value] then
      return 'format must be "text", "dot" or "mermaid", not ' .. printable.value(value)
    elseif key == "color" and type(value) ~= "boolean" and value ~= "auto" then
      return 'color must be true, false or "auto", not ' .. printable.value(value)
    elseif key ~= "format" and key ~= "color" then
      return ("unknown option %s; the options are format and color"):format(printable.value(key))
    end
  end
  return nil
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
  options = options == nil and {} or options
  local fault = options_fault(options)
  if fault then
    error("Draw: " .. fault, 2)
  end
  ---@cast options tickwood.DrawOptions
  local sort = require("tickwood.core").type(subject)
  local list
  if sort == "agent" then
    list = rows.of_agent(subject)
  elseif sort == "blackboard" then
    list = rows.of_blackboard(subject)
  elseif type(subject) == "table" and getmetatable(subject) and rawget(subject, "kind") then
    list = rows.of_node(subject, true)
  else
    error("Draw takes a node, an agent or a blackboard, not " .. printable.value(subject), 2)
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
