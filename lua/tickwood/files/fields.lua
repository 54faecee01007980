-- The fields that a node has in Tickwood's format, worked out from the table of kinds.
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")

local fields = { VERSION = 1 }

---In the order in which they apply when they stand on the node itself.
fields.modifiers = {
  { field = "when", kind = "When" },
  { field = "chance", kind = "Chance" },
  { field = "while", kind = "While" },
  { field = "pause_while", kind = "PauseWhile" },
  { field = "weight", kind = "Weight" },
  { field = "priority", kind = "Priority" },
}

local MODIFIERS = "when chance chance_seconds while pause_while weight priority "
local COMMON = MODIFIERS .. "name comment modifiers "
local PARENT = "children child "
local LEAF = "leaf args ports input output title "

fields.modifier = values.set(MODIFIERS)
fields.leaf = values.set(COMMON .. PARENT .. LEAF)
fields.tree = values.set(COMMON .. "tree args")
fields.foreign = values.set(COMMON .. PARENT .. "type args input output")
fields.state = values.set("name node final comment")
fields.transition = values.set("from to when on comment")

local RENAMED = { fn = "leaf", n = "count" }

---The field that holds a constructor's parameter.
---@param parameter tickwood.Parameter
---@return string
function fields.name(parameter)
  return RENAMED[parameter.name] or parameter.name
end

---The fields of each type.
---@type table<string, table<string, boolean>>
fields.of = { ForEach = values.set(COMMON .. PARENT .. "type list item resume_after_halt") }

for _, kind in ipairs(kinds.list) do
  local words = { COMMON, "type", kind.children == "states" and "states transitions" or "" }
  words[#words + 1] = (kind.children == "one" or kind.children == "any") and PARENT or nil
  words[#words + 1] = kind.family == "leaf" and kind.named and LEAF or nil
  for _, parameter in ipairs(kind.parameters) do
    words[#words + 1] = fields.name(parameter)
  end
  for option in pairs(kind.options or {}) do
    words[#words + 1] = option
  end
  fields.of[kind.name] = values.set(table.concat(words, " "))
end
for alias, name in pairs(kinds.aliases) do
  fields.of[alias] = fields.of[name]
end

---Adds a problem for each field that is not allowed. A Lua table may list its children.
---@param load tickwood.Load
---@param place tickwood.Place
---@param entry table
---@param allowed table<string, boolean>
function fields.check_known(load, place, entry, allowed)
  local unknown
  for key in pairs(entry) do
    if not allowed[key] and not (allowed.children and type(key) == "number") then
      unknown = unknown or {}
      unknown[tostring(key)] = true
    end
  end
  for _, key in ipairs(unknown and values.keys(unknown) or {}) do
    local hint = load.problems:hint(key, allowed)
    if hint == "" then
      hint = "; the fields here are " .. table.concat(values.keys(allowed), ", ")
    end
    load.problems:add(place, "unknown field %s%s", values.show(key), hint)
  end
end

return fields
