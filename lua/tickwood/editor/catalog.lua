-- What the palette and the forms offer: the table of kinds, and the game's leaves.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local description = require("tickwood.tree.description")
local expressions = require("tickwood.tree.expressions")
local json = require("tickwood.json")
local kinds = require("tickwood.tree.kinds")
local source = require("tickwood.files.source")
local values = require("tickwood.files.values")

local function fields_of(kind)
  local fields = json.array()
  for _, list in ipairs({ kind.parameters, kind.option_list }) do
    for _, parameter in ipairs(list) do
      fields[#fields + 1] = {
        name = parameter.file_field,
        type = parameter.type == "function" and "callback" or parameter.type,
        optional = parameter.optional,
        summary = parameter.summary,
        choices = arguments.choices[parameter.type],
      }
    end
  end
  return fields
end

-- It calls a parameter what the form does, and in a file nothing is copied.
local function summary_of(kind)
  local names = {}
  for _, parameter in ipairs(kind.parameters) do
    names[parameter.name] = parameter.file_field:gsub("_", " ")
  end
  local summary = kind.summary:gsub("`([%w_]+)`", function(name)
    return '"' .. (names[name] or name) .. '"'
  end)
  return (summary:gsub("^Returns a copy that", "It"):gsub("^Returns a copy with", "It has"))
end

local function kind_rows()
  local rows = json.array()
  for _, list in ipairs({ kinds.list, kinds.in_lua }) do
    for _, kind in ipairs(list) do
      rows[#rows + 1] = {
        name = kind.name,
        family = kind.family,
        children = kind.children,
        summary = summary_of(kind),
        bound = kind.is_function,
        fields = fields_of(kind),
      }
    end
  end
  return rows
end

local function modifier_rows()
  local rows = json.array()
  for index, modifier in ipairs(kinds.modifier_list) do
    local fields = fields_of(modifier)
    fields[1] = fields[1] or { name = modifier.file_field, type = "flag" }
    rows[index] = { name = modifier.name, summary = summary_of(modifier), fields = fields }
  end
  return rows
end

-- The comment above a function is what its author has to say to a designer.
local function comment_above(fn, sources, folder)
  local info = type(fn) == "function" and debug.getinfo(fn, "S")
  local path = info and info.source:match("^@(.*)")
  if not (info and path) then
    return nil
  elseif not sources[path] then
    sources[path] = {}
    -- LÖVE names a script from the game's folder, and not from the current one.
    local text = source.read(path) or folder and source.read(folder .. path) or ""
    for line in text:gmatch("([^\n]*)\n") do
      table.insert(sources[path], line:match("^%s*%-%-+%s*(.-)%s*$") or false)
    end
  end
  local lines, number = {}, info.linedefined - 1
  while sources[path][number] do
    if not sources[path][number]:find("^@") then
      table.insert(lines, 1, sources[path][number])
    end
    number = number - 1
  end
  return lines[1] and table.concat(lines, " ")
end

local function leaf_row(name, bound, sources, folder)
  local children, fn = "none", bound
  if description.is_node(bound) then
    children, fn = kinds.children(bound), bound.tick
  elseif type(bound) == "table" and rawget(bound, "build") then
    children, fn = "optional", bound.build
  elseif type(bound) == "table" and rawget(bound, "Create") then
    local kind = kinds.by_name[bound.kind]
    children = kind and kind.children or "optional"
  elseif type(bound) == "table" then
    fn = rawget(bound, "tick") or rawget(bound, "start")
  end
  local where = type(fn) == "function" and blame.label(fn)
  local summary = comment_above(fn, sources, folder)
    or where and "Written at " .. where .. "."
    or ""
  return { name = name, children = children == "states" and "none" or children, summary = summary }
end

---@param leaves table
---@param folder? string Where else to look for their source.
---@return table
return function(leaves, folder)
  local rows, sources = json.array(), {}
  for index, name in ipairs(values.keys(leaves)) do
    rows[index] = leaf_row(name, leaves[name], sources, folder)
  end
  return {
    kinds = kind_rows(),
    modifiers = modifier_rows(),
    aliases = kinds.aliases,
    leaves = rows,
    functions = expressions.function_names(),
    keyTypes = kinds.key_types,
  }
end
