-- tickwood new: copies a template's tree, actor and test, and replaces nothing.
local exit = require("tickwood.cli.exit")
local options = require("tickwood.cli.options")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")
local search = require("tickwood.cli.search")
local suggest = require("tickwood.base.suggest")
local terminal = require("tickwood.terminal")

local TEMPLATES = {
  { "patrol", "A sentry that walks its posts, and stops to look when it hears a noise." },
  { "chase", "A wolf that chases its prey, and flees when it is hurt." },
  { "boss", "A turn-based boss, with a special attack at half health." },
}

local SUFFIXES = { "", "_actor", "_test" }

local function expect_template(name)
  local names = {}
  for index, template in ipairs(TEMPLATES) do
    if template[1] == name then
      return
    end
    names[index] = template[1]
  end
  local fault = name and ('there is no template "%s"%s'):format(name, suggest.hint(name, names))
  exit.usage("%s\n%s", fault or "write: tickwood new TEMPLATE [FOLDER]", options.columns(TEMPLATES))
end

local function make_folders(folder)
  for finish in folder:gmatch("[^/\\:]()[/\\]") do
    local ok, message = terminal.make_directory(folder:sub(1, finish - 1))
    if not ok then
      error("cannot make the folder " .. message, 0)
    end
  end
end

-- All of the files or none.
local function write_files(name, folder)
  local written, faults = {}, {}
  for _, suffix in ipairs(SUFFIXES) do
    local model = assert(search("tickwood.cli.templates." .. name .. suffix, package.path))
    local path = folder .. name .. suffix .. ".lua"
    local ok, message, taken = terminal.write_new(path, assert(script.contents(model)))
    table.insert(ok and written or faults, ok and path or taken and path .. " exists" or message)
  end
  if #faults > 0 then
    for _, path in ipairs(written) do
      os.remove(path)
    end
    local remedy = "\nNothing was written. Name another folder: tickwood new %s FOLDER"
    error(table.concat(faults, "\n") .. remedy:format(name), 0)
  end
  return written
end

local function shell_word(path)
  path = path:gsub("^%-", "./-")
  return path:find("^[%w_./-]+$") and path or "'" .. path:gsub("'", "'\\''") .. "'"
end

---@param operands string[]
---@return integer
return function(operands)
  local name, folder = operands[1], (operands[2] or ""):gsub("[^/\\]$", "%0/")
  expect_template(name)
  make_folders(folder)
  local words = {}
  for index, path in ipairs(write_files(name, folder)) do
    print("wrote " .. printable.line(path))
    words[index] = printable.line(shell_word(path))
  end
  print(("\nTry:\n  tickwood run %s --actor %s --ticks 12"):format(words[1], words[2]))
  print("  tickwood test " .. words[3])
  return exit.OK
end
