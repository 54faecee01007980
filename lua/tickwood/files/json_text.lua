-- Writes JSON for people to read and to compare. Jansson's own writer has no order for fields, and
-- spells 0.1 with seventeen digits.
local encoding = require("tickwood.files.encoding")
local values = require("tickwood.files.values")

local json_text = {}

local DEEPEST = 256

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

local function escape(character)
  return ESCAPES[character] or ("\\u%04x"):format(character:byte(-1))
end

local function quote(text)
  if encoding.stray_line(text) then
    error(("%s is not UTF-8, which JSON needs"):format(values.show(text)), 0)
  end
  return '"' .. text:gsub('[%z\1-\31\127"\\]', escape):gsub("\194[\128-\159]", escape) .. '"'
end

---Plain data on one line. It raises if JSON cannot hold it.
---@param value any
---@param depth? integer
---@return string
function json_text.inline(value, depth)
  depth = depth or 0
  if type(value) == "string" then
    return quote(value)
  elseif type(value) == "boolean" or values.is_null(value) then
    return tostring(value)
  elseif values.number(value) then
    return values.numeral(value)
  elseif depth > DEEPEST then
    error("a table holds itself, or is nested too deeply", 0)
  end
  local parts = {}
  if values.is_list(value) and (type(value[1]) ~= "nil" or getmetatable(value)) then
    for index, item in ipairs(value) do
      parts[index] = json_text.inline(item, depth + 1)
    end
    return "[" .. table.concat(parts, ", ") .. "]"
  elseif type(value) ~= "table" or getmetatable(value) then
    error(
      ("JSON cannot hold %s"):format(
        type(value) == "table" and "an object with a metatable" or values.show(value)
      ),
      0
    )
  end
  for key in pairs(value) do
    if type(key) ~= "string" or key:find("%z") then
      error(("JSON cannot hold a table with the key %s"):format(values.show(key)), 0)
    end
  end
  for index, key in ipairs(values.keys(value)) do
    parts[index] = quote(key) .. ": " .. json_text.inline(value[key], depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---An object or a list whose members stay in the order given. A member is a Block, or JSON text.
---@class tickwood.Block
---@field brackets string
---@field keys string[]
---@field is_tall boolean whether each member gets a line
---@field [integer] tickwood.Block|string
local Block = {}
Block.__index = Block

---@param brackets "{}"|"[]"
---@return tickwood.Block
function json_text.block(brackets)
  return setmetatable({ brackets = brackets, keys = {}, is_tall = brackets == "[]" }, Block)
end

---@param key string? nil in a list
---@param member tickwood.Block|string|nil nil is left out
function Block:put(key, member)
  if member then
    self[#self + 1] = member
    self.keys[#self] = key and quote(key) .. ": " or ""
    self.is_tall = self.is_tall or type(member) == "table" and member.is_tall
  end
end

local function write(member, indent, parts)
  if type(member) == "string" then
    parts[#parts + 1] = member
    return
  end
  local inner = member.is_tall and indent .. "  " or indent
  parts[#parts + 1] = member.brackets:sub(1, 1)
  for index, item in ipairs(member) do
    local gap = member.is_tall and inner or index > 1 and " " or ""
    parts[#parts + 1] = (index > 1 and "," or "") .. gap .. member.keys[index]
    write(item, inner, parts)
  end
  parts[#parts + 1] = (member.is_tall and indent or "") .. member.brackets:sub(2)
end

---@return string
function Block:text()
  local parts = {}
  write(self, "\n", parts)
  return table.concat(parts)
end

return json_text
