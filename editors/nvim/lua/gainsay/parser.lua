-- Tree-sitter highlighting from the repository's grammars, each compiled when it is first needed.

local paths = require('gainsay.paths')

local M = {}

---@class gainsay.Parser
---@field waiting? fun(problem?: string)[] Those to call when it is loaded or has failed.
---@field problem? string

---@type table<string, gainsay.Parser?>
local parsers = {}

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, 'rb'))
  local text = file:read('*a')
  file:close()
  return text
end

---@param source string The folder of `parser.c`.
---@param library string
---@param on_done fun(problem?: string)
local function compile(source, library, on_done)
  local command = vim.split(vim.env.CC or 'cc', ' ', { trimempty = true })
  if vim.fn.executable(command[1]) == 0 then
    return on_done(('the C compiler `%s` was not found'):format(command[1]))
  end
  -- Another Neovim must never load a half-written library.
  local partial = ('%s.%d'):format(library, vim.uv.os_getpid())
  vim.fn.mkdir(vim.fs.dirname(library), 'p')
  vim.list_extend(
    command,
    { '-O1', '-shared', '-fPIC', '-I', source, source .. '/parser.c', '-o', partial }
  )
  vim.system(
    command,
    { text = true },
    vim.schedule_wrap(function(result)
      if result.code ~= 0 then
        return on_done(('`%s` failed: %s'):format(command[1], result.stderr))
      end
      on_done((select(2, vim.uv.fs_rename(partial, library))))
    end)
  )
end

---@param language string
---@param on_done fun(problem?: string)
local function build_and_load(language, on_done)
  local grammar = vim.fs.joinpath(paths.root, 'grammar', language)
  local hash = vim.fn.sha256(read(grammar .. '/src/parser.c')):sub(1, 16)
  local library = ('%s/gainsay/%s-%s.so'):format(vim.fn.stdpath('cache'), language, hash)

  local function load()
    assert(vim.treesitter.language.add(language, { path = library }))
    vim.treesitter.query.set(language, 'highlights', read(grammar .. '/queries/highlights.scm'))
    vim.treesitter.query.get(language, 'highlights')
  end
  ---@param problem? string
  local function on_built(problem)
    on_done(problem or select(2, pcall(load)))
  end

  if vim.uv.fs_stat(library) then
    on_built()
  else
    compile(grammar .. '/src', library, on_built)
  end
end

---Loads a language's parser, once, and then says why if that failed.
---@param language string
---@param on_done fun(problem?: string)
function M.load(language, on_done)
  local is_first = not parsers[language]
  local parser = parsers[language] or { waiting = {} }
  parsers[language] = parser
  if not parser.waiting then
    return on_done(parser.problem)
  end
  table.insert(parser.waiting, on_done)

  ---@param problem? string
  local function finish(problem)
    local waiting = parser.waiting or {}
    parser.waiting, parser.problem = nil, problem
    for _, callback in ipairs(waiting) do
      callback(problem)
    end
  end
  if is_first then
    local is_started, problem = pcall(build_and_load, language, finish)
    if not is_started then
      finish(problem)
    end
  end
end

---Until this succeeds, and if it does not, `syntax/` and the server's tokens colour the text.
---@param bufnr integer
---@param language string
function M.highlight(bufnr, language)
  M.load(language, function(problem)
    if not problem and vim.api.nvim_buf_is_loaded(bufnr) and vim.bo[bufnr].filetype == language then
      vim.treesitter.start(bufnr, language)
    end
  end)
end

return M
