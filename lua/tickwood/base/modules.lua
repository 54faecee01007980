-- Loads the parts that are wanted only on first use, also after a host has locked its scripts in
-- by removing or replacing `require`.
local modules = {}

local globals, own_require, loaded = _G, require, package and package.loaded or {}

-- LuaJIT marks a module that it has begun to load, and after a failure, such as a moment without
-- memory, refuses it for good. Clearing the marks lets the next call try again.
local function clear_marks()
  for name, value in pairs(loaded) do
    local is_mark = type(value) == "number" or type(value) == "userdata"
    if is_mark and type(name) == "string" and name:find("tickwood.", 1, true) == 1 then
      loaded[name] = nil
    end
  end
end

---As `require`, for one of the library's own modules.
---@param name string
---@return any
function modules.load(name)
  if type(loaded[name]) == "table" then
    return loaded[name]
  end
  -- The module requires others in its turn, so it is lent the function for as long as it loads.
  local hosts_require = rawget(globals, "require")
  rawset(globals, "require", own_require)
  local ok, result = pcall(own_require, name)
  rawset(globals, "require", hosts_require)
  if not ok then
    clear_marks()
    error(result, 0)
  end
  return result
end

return modules
