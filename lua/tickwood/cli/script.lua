-- Reads the user's files, and runs those that are Lua.
local encoding = require("tickwood.files.encoding")
local search = require("tickwood.cli.search")

local script = {}

---How messages call a path.
---@param path string
---@return string
function script.title(path)
  return path == "-" and "standard input" or path
end

---@param path string "-" is standard input.
---@param limit? integer The most bytes to read.
---@return string? text
---@return string? message
function script.contents(path, limit)
  ---@type file*?, string?
  local file, message = io.stdin, nil
  if path ~= "-" then
    file, message = io.open(path, "rb")
  end
  if not file then
    return nil, "cannot open " .. message
  end
  local text, cause = file:read(limit or "*a")
  if path ~= "-" then
    file:close()
  end
  if cause then
    return nil, ("cannot read %s: %s"):format(script.title(path), cause)
  end
  return text or ""
end

local function compile(path, text)
  text = encoding.decode(text) or error(script.title(path) .. " is damaged; save it as UTF-8", 0)
  text = text:gsub("^#[^\n]*", "")
  local chunk, message = load(text, path == "-" and "=stdin" or "@" .. path, "t")
  return chunk or error(message, 0)
end

local folders, on_required = {}, nil

local function search_folders(name)
  local found = not name:find("^tickwood%f[^%w_]") and search(name, table.concat(folders, ";"))
  if not found then
    return nil
  elseif on_required then
    on_required(name, found)
  end
  return compile(found, assert(script.contents(found))), found
end

-- The latest script's folder comes first. The others stay, for leaves that `require` late.
local function look_beside(path)
  local folder = path:match("^.*[/\\]") or "./"
  local patterns = ("%s?.lua;%s?/init.lua"):format(folder, folder)
  if #folders == 0 then
    table.insert(package.searchers or rawget(package, "loaders"), 2, search_folders)
  end
  for index = #folders, 1, -1 do
    if folders[index] == patterns then
      table.remove(folders, index)
    end
  end
  table.insert(folders, 1, patterns)
end

---Runs a Lua file, which may `require` the files beside it. Those are loaded afresh each time,
---so that a reload sees their edits.
---@param path string
---@param text? string Its contents, if they have been read.
---@param used string[] Gains the path of each file, even if the script then fails.
---@param ... any The script's arguments.
---@return any, any
function script.run(path, text, used, ...)
  used[#used + 1] = path
  local message
  if not text then
    text, message = script.contents(path)
  end
  local chunk = compile(path, text or error(message, 0))

  look_beside(path)
  local required = {}
  on_required = function(name, found)
    used[#used + 1], required[name] = found, true
  end
  local ok, first, second = pcall(chunk, ...)
  on_required = nil
  for name in pairs(required) do
    package.loaded[name] = nil
  end
  if not ok then
    -- An error in the call that a script returns has no line, as that is a tail call.
    local placeless = type(first) == "string" and not first:find("^[^\n]-:%d+:")
    error(placeless and script.title(path) .. ": " .. first or first, 0)
  end
  return first, second
end

return script
