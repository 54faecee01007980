-- Loads the module's parts, and gives them globals of their own. So they go on working after a host
-- has removed `require`, `package`, `debug` or `load`, and they run alike on every Lua.
-- A module that users require by name takes its `require` from here; the parts below it need not.

-- Built into a program, this is also given the function that finds the parts there.
local _, find_built_in = ...
if type(find_built_in) ~= "function" then
  find_built_in = nil
end

local core = find_built_in and find_built_in("tickwood.core")() or require("tickwood.core")
local host = core.host
local globals, error, getmetatable, ipairs, pcall, type =
  _G, error, getmetatable, ipairs, pcall, type

local loader = {}

local function read_global(name)
  return globals[name]
end

-- One of the host's globals as it is now, or nil, however strict they are.
---@return any
local function global(name)
  local found, value = pcall(read_global, name)
  return found and value or nil
end

-- `io`, `os` and `print` are left out, and so are looked up at each use: a host that takes one away
-- means its scripts to do without.
local KEPT = [[assert collectgarbage coroutine error getmetatable ipairs math next pairs pcall
  rawequal rawget rawset select setmetatable string table tonumber tostring type xpcall]]

local environment = setmetatable({
  debug = {
    getinfo = host.getinfo,
    getmetatable = function(value)
      local library = global("debug")
      return (library and library.getmetatable or getmetatable)(value)
    end,
    traceback = host.traceback,
  },
  jit = global("jit") or false,
  load = function(text, name, mode, its_globals)
    return host.load(text, name, mode, its_globals or globals)
  end,
  unpack = table.unpack or global("unpack"),
}, {
  __index = function(_, name)
    return global(name)
  end,
})
for name in KEPT:gmatch("%S+") do
  environment[name] = global(name)
end

-- Lua 5.1's xpcall passes no arguments on.
if not xpcall(rawequal, tostring, 1, 1) then
  local xpcall, unpack, select = xpcall, environment.unpack, select
  function environment.xpcall(fn, handler, ...)
    local count, arguments = select("#", ...), { ... }
    return xpcall(function()
      return fn(unpack(arguments, 1, count))
    end, handler)
  end
end

local host_require = global("require") --[[@as function]]
local library = global("package") or select(2, pcall(host_require, "package"))
library = type(library) == "table" and library or {}
local loaded, first_path, searchers = library.loaded or {}, library.path, {}
for position, searcher in ipairs(library.searchers or library.loaders or {}) do
  searchers[position] = searcher
end

local function search(name)
  for _, searcher in ipairs(searchers) do
    local open, detail = searcher(name)
    if type(open) == "function" then
      return open, detail
    end
  end
end

-- Looks for Lua files where `require` would have when this one was loaded.
local function find(name)
  local open = find_built_in and find_built_in(name)
  if open then
    return open
  end
  local path = library.path
  library.path = first_path
  local searched, result, detail = pcall(search, name)
  library.path = path
  if not searched then
    error(result, 0)
  end
  return result, detail
end

-- The host's own `require` may know of other places, and says where it looked.
local function ask_host(name)
  local found, result = pcall(host_require, name)
  local places = not found and type(result) == "string" and result:match("' not found(:.*)")
  return found and result or error(("module '%s' not found%s"):format(name, places or ""), 0)
end

-- Kept apart from package.loaded, which a host may empty: a second copy of a part would not know
-- the nodes of the first.
local parts = { ["tickwood.base.loader"] = loader, ["tickwood.core"] = core }

---As `require`. Any name but one of Tickwood's is left to the host, and to its rules.
---@param name string
---@return any
function loader.require(name)
  if not parts[name] and not (name .. "."):find("^tickwood%.[%w_.]*$") then
    return global("require")(name)
  end
  local module = parts[name] or loaded[name]
  -- Anything else there is the mark of a `require` that is under way, or that failed.
  if type(module) == "table" or type(module) == "function" then
    return module
  end
  local open, detail = find(name)
  if not open then
    return ask_host(name)
  end
  local is_part = host.enclose(open, environment)
  module = open(name, detail)
  loaded[name], parts[name] = module, is_part and module or nil
  return module
end
environment.require = loader.require

return loader
