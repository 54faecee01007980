-- Writes the LuaCATS definitions of the constructors and the modifiers.
local kinds = require("tickwood.tree.kinds")
local value_types = require("generators.value_types")

local types = {}

local HEADER = [[
---@meta
-- Written by scripts/generate from tree/kinds.lua. For editors only, and never loaded.]]

local FORMS_NOTE = [[

--
-- A constructor is called as `bt.Kind(...)`, `bt.Kind.Create(...)` or `bt.Kind:Create(...)`. Each is
-- a union of those forms, since the arguments of a callable class would go unchecked.]]

-- Without brackets, the parameters after a function's type would be read as more of its results.
local function type_of(parameter)
  local annotation = parameter.annotation or value_types.of(parameter).lua
  return annotation:find("fun%b():") and "(" .. annotation .. ")" or annotation
end

local function options_class(kind)
  return "tickwood." .. (kind.option_list[1] and kind.name or "Composite") .. "Options"
end

-- Each list of arguments that the constructor takes, the longest first.
local function overloads(kind)
  local parts, first = {}, kind.parameters[1]
  for index, parameter in ipairs(kind.parameters) do
    parts[index] = parameter.name .. (parameter.optional and "?: " or ": ") .. type_of(parameter)
  end
  parts[#parts + 1] = kind.options and "options?: " .. options_class(kind) or nil
  local plain = table.concat(parts, ", ")
  local options_alone = kind.options and "options: " .. options_class(kind)
  if kind.named and first then
    return { "name: string?, " .. plain, plain }
  elseif kind.named then
    return { "name?: string, " .. plain, options_alone }
  end
  return { plain, first and first.optional and first.type == "count" and options_alone or nil }
end

local function declare_options(kind, takes_children)
  local parent = takes_children and ": tickwood.CompositeOptions" or ""
  local lines = { "---@class " .. options_class(kind) .. parent }
  for _, option in ipairs(kind.option_list) do
    lines[#lines + 1] = ("---@field %s? %s %s"):format(option.name, type_of(option), option.summary)
  end
  return table.concat(lines, "\n")
end

local function declare_constructor(kind)
  local lines = { "---@alias tickwood.new." .. kind.name }
  for _, form in ipairs({
    "fun(%s): tickwood.Node",
    "{Create: fun(%s): tickwood.Node}",
    "{Create: fun(self: table, %s): tickwood.Node}",
  }) do
    for _, arguments in ipairs(overloads(kind)) do
      lines[#lines + 1] = "---| " .. form:format(arguments):gsub(", %)", ")")
    end
  end
  return table.concat(lines, "\n")
end

---@return string
function types.constructors()
  local blocks, members = { HEADER .. FORMS_NOTE }, { "---@class tickwood.Constructors" }
  local member = "---@field %s tickwood.new.%s %s"
  for _, list in ipairs({ kinds.list, kinds.in_lua }) do
    for _, kind in ipairs(list) do
      if kind.option_list and kind.option_list[1] then
        blocks[#blocks + 1] = declare_options(kind, list == kinds.list and kind.family ~= "leaf")
      end
      blocks[#blocks + 1] = declare_constructor(kind)
      members[#members + 1] = member:format(kind.name, kind.name, kind.summary)
    end
  end
  local aliases = {}
  for alias, name in pairs(kinds.aliases) do
    aliases[#aliases + 1] = member:format(alias, name, "Another name for " .. name .. ".")
  end
  table.sort(aliases)
  blocks[#blocks + 1] = table.concat(members, "\n") .. "\n" .. table.concat(aliases, "\n")
  return table.concat(blocks, "\n\n") .. "\n"
end

---@return string
function types.modifiers()
  local blocks = { HEADER, "---@class tickwood.Modifiers\nlocal Node = {}" }
  for _, kind in ipairs(kinds.modifier_list) do
    local lines, names = { "---" .. kind.summary }, {}
    for index, parameter in ipairs(kind.parameters) do
      local mark = parameter.optional and "?" or ""
      lines[#lines + 1] = ("---@param %s%s %s"):format(parameter.name, mark, type_of(parameter))
      names[index] = parameter.name
    end
    lines[#lines + 1] = "---@return tickwood.Node"
    lines[#lines + 1] = ("function Node:%s(%s) end"):format(kind.name, table.concat(names, ", "))
    blocks[#blocks + 1] = table.concat(lines, "\n")
  end
  return table.concat(blocks, "\n\n") .. "\n"
end

return types
