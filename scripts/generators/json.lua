-- Writes a schema as JSON, always in one order, with whatever fits on a line kept on one.
local WIDTH = 100

local RANKS = {}
for rank, key in ipairs({ "$schema", "title", "description", "type", "if", "then", "properties" }) do
  RANKS[key] = rank
end
RANKS.definitions = math.huge

local function comes_first(a, b)
  local rank_a, rank_b = RANKS[a] or 100, RANKS[b] or 100
  return rank_a < rank_b or rank_a == rank_b and a < b
end

local function encode(value, indent, taken)
  if type(value) == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0") .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local keys, items, is_list = {}, {}, value[1] ~= nil
  for key in pairs(value) do
    keys[#keys + 1] = key
  end
  table.sort(keys, comes_first)
  for index, key in ipairs(keys) do
    local label = is_list and "" or encode(key) .. ": "
    items[index] = label .. encode(value[key], indent .. "  ", #label)
  end
  local open, close = is_list and "[" or "{", is_list and "]" or "}"
  local line = open .. table.concat(items, ", ") .. close
  if #indent + taken + #line < WIDTH then
    return line
  end
  local separator = "\n  " .. indent
  return open .. separator .. table.concat(items, "," .. separator) .. "\n" .. indent .. close
end

return function(value)
  return encode(value, "", 0) .. "\n"
end
