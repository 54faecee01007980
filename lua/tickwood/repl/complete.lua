-- Completes names, fields and methods. It runs none of the user's code.
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local methods_of_nodes = require("tickwood.tree.node").methods

local WIDTH = 78

local KEYWORDS = {}
for word in
  ("break else elseif false function local repeat return then true until while"):gmatch("%a+")
do
  KEYWORDS[word] = true
end

local METHODS = { agent = core.Agent, world = core.World, blackboard = core.Blackboard }
local FIELDS = { agent = { actor = true, blackboard = true }, world = { blackboard = true } }

-- The tables whose keys may follow a value.
---@return table[]
local function scopes(value, separator)
  local sort = core.type(value)
  if sort == "blackboard" and separator == "." then
    local entries = {}
    for _, key in ipairs(value:Keys()) do
      entries[key] = value:Get(key)
    end
    return { entries }
  elseif sort then
    return { (separator == ":" and METHODS or FIELDS)[sort] }
  elseif description.is_node(value) then
    return { methods_of_nodes }
  end
  local tables, seen = {}, {}
  while type(value) ~= "nil" and not seen[value] and rawequal(value, value) do
    seen[value], tables[#tables + 1] = true, type(value) == "table" and value or nil
    local metatable = debug.getmetatable(value)
    value = metatable and rawget(metatable, "__index")
  end
  return tables
end

local function member(value, name)
  local fields = FIELDS[core.type(value)]
  if fields then
    return fields[name] and value[name]
  end
  for _, scope in ipairs(scopes(value, ".")) do
    if type(rawget(scope, name)) ~= "nil" then
      return rawget(scope, name)
    end
  end
  return nil
end

-- `before` is what stands ahead of the word being typed.
local function scopes_after(before)
  local owner, separator = before:match("^(.-)([.:])$")
  if not owner or owner:find("%.$") then
    return { _G, KEYWORDS }
  end
  local path = owner:match("[%a_][%w_.]*$")
  if not path then
    -- A call's result is not known without making the call, so a chain is taken for a node's.
    local call = owner:match("([%w_]*)%s*%b()%s*$")
    local is_agent = call == "Spawn" or call == "Agent"
    return separator == ":" and { is_agent and core.Agent or methods_of_nodes } or {}
  end
  local value = _G ---@type any
  for name in path:gmatch("[%w_]+") do
    value = member(value, name)
  end
  return scopes(value, separator)
end

local function candidates(before, word)
  local names, found = {}, {}
  for _, scope in ipairs(scopes_after(before)) do
    for name, value in next, scope do
      local fits = type(name) == "string" and name:find("^[%a_][%w_]*$") and not name:find("^__")
      local callable = type(value) == "function" or not before:find(":$")
      if fits and callable and not found[name] and name:sub(1, #word) == word then
        names[#names + 1], found[name] = name, true
      end
    end
  end
  table.sort(names)
  return names
end

local function listing(names)
  local width, cells = 0, {}
  for _, name in ipairs(names) do
    width = math.max(width, #name + 2)
  end
  local columns = math.max(1, math.floor(WIDTH / width))
  for index, name in ipairs(names) do
    local ends_row = index % columns == 0 and index < #names
    cells[index] = name .. (ends_row and "\n" or (" "):rep(width - #name))
  end
  return table.concat(cells)
end

---@param line string The text before the cursor.
---@return string? insertion
---@return string? choices To list, when they share no more letters.
return function(line)
  if not line:find("%S") then
    return "  "
  end
  local word = line:match("[%w_]*$")
  local names = candidates(line:sub(1, #line - #word), word)
  if #names == 0 then
    return nil
  end
  local first, last, shared = names[1], names[#names], #word
  while shared < #first and first:byte(shared + 1) == last:byte(shared + 1) do
    shared = shared + 1
  end
  if shared > #word then
    return first:sub(#word + 1, shared)
  end
  return nil, #names > 1 and listing(names) or nil
end
