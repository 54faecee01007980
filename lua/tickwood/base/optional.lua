-- Loads the modules that are built only where their library is installed.

local optional = {}

---@class tickwood.Need
---@field purpose string what cannot be done without it
---@field library string
---@field debian string its Debian package

---@type table<string, tickwood.Need>
optional.needs = {
  ["tickwood.json"] = { purpose = "JSON", library = "Jansson", debian = "libjansson-dev" },
  ["tickwood.xml"] = { purpose = "XML", library = "Expat", debian = "libexpat1-dev" },
  ["tickwood.editline"] = { purpose = "line editing", library = "libedit", debian = "libedit-dev" },
  ["tickwood.http"] = {
    purpose = "the debugger",
    library = "libevent and npm",
    debian = "libevent-dev and npm",
  },
}

---Returns the module, or nil and a message that names the package to install.
---@param name string such as "tickwood.json"
---@return any module
---@return string? message
function optional.try(name)
  local loaded, result = pcall(require, name)
  if loaded then
    return result
  end
  local need, cause = optional.needs[name], tostring(result)
  if not need then
    return nil, cause
  end
  local missing = cause:find(("module '%s' not found"):format(name), 1, true)
  local message = ("%s needs the module %s, which %s; install %s (on Debian, %s) and rebuild Tickwood"):format(
    need.purpose,
    name,
    missing and "was not built" or "does not load",
    need.library,
    need.debian
  )
  return nil, missing and message or message .. "\n" .. cause
end

---Returns the module, or raises the message of `optional.try`.
---@param name string
---@return any
function optional.require(name)
  local module, message = optional.try(name)
  return module or error(message, 0)
end

return optional
