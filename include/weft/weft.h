#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

/* Weft for C99 and later, and for any language that can call C. See docs/c.md.
 *
 * A function gives a status, and on failure leaves its results as they were. Any thread may call
 * any function. A zeroed member of a description means the default. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

/* ---- Errors ---- */

/** How a call ended. */
typedef enum WeftStatus {
  WEFT_OK = 0,
  WEFT_INVALID_ARGUMENT = 1, /**< A shape, type, name, value or handle does not fit. */
  WEFT_INVALID_SOURCE = 2,   /**< The message starts with `file:line:column:`. */
  WEFT_LIMIT_EXCEEDED = 3,   /**< Input is larger or deeper than a stated limit. */
  WEFT_UNSUPPORTED = 4,      /**< The device, or this build, lacks a feature. */
  WEFT_DEVICE_NOT_FOUND = 5, /**< The device asked for is not there. */
  WEFT_OUT_OF_MEMORY = 6,    /**< The device stays usable. */
  WEFT_DEVICE_LOST = 7,      /**< The device can run nothing more in this process. */
  WEFT_KERNEL_FAULT = 8,     /**< A kernel raced, strayed out of bounds or failed an assertion. */
  WEFT_IO = 9,               /**< A file cannot be read or written, or has the wrong format. */
  WEFT_INTERNAL = 10,        /**< A bug in Weft. */
  WEFT_CANCELLED = 11        /**< The caller stopped the work. */
} WeftStatus;

/** The message of this thread's last failure, or "". It is valid until the thread's next one. */
const char* weft_last_error(void);

/** The library's version, such as "0.1.0". */
const char* weft_version(void);

/* ---- Handles ----
 * A zeroed handle refers to nothing. No number is used twice, so a released handle is an error.
 * Releasing a zeroed one does nothing, and what queued work needs lives until that work ends. */

/** An open device. It stays open until the process ends. */
typedef struct WeftDevice { uint64_t id; } WeftDevice;
/** Bytes on a device. */
typedef struct WeftBuffer { uint64_t id; } WeftBuffer;
/** One compiled entry point on one device. */
typedef struct WeftKernel { uint64_t id; } WeftKernel;
/** An n-dimensional array with NumPy's rules, evaluated when a result is needed. */
typedef struct WeftArray { uint64_t id; } WeftArray;
/** Runs jobs in batches, on every device at once and within their memory. */
typedef struct WeftExecutor { uint64_t id; } WeftExecutor;

/* ---- Devices ---- */

/** What a device is. The strings last until the process ends. */
typedef struct WeftDeviceInfo {
  const char* id;      /**< Such as "cuda:0"; `weft_device_open` takes it. */
  const char* backend; /**< Such as "cuda". */
  const char* name;
  uint64_t memory_bytes;
} WeftDeviceInfo;

/** Every device, the best first, without opening any. The list lasts until the process ends. */
WeftStatus weft_device_list(const WeftDeviceInfo** devices, size_t* count);
/** Opens "auto", "cuda", "vulkan:1" and so on, or the default device if `id` is null. */
WeftStatus weft_device_open(const char* id, WeftDevice* device);
/** Describes an open device. */
WeftStatus weft_device_info(WeftDevice device, WeftDeviceInfo* info);
/** Sets the device on which arrays that have none are evaluated; a zeroed handle undoes that. */
WeftStatus weft_device_set_default(WeftDevice device);
/** Waits for all the work queued so far, and gives its error if any failed. */
WeftStatus weft_device_wait(WeftDevice device);

/* ---- Buffers ---- */

/** A buffer with a copy of `size` bytes at `data`, or with zeros if that is null. */
WeftStatus weft_buffer_create(WeftDevice device, const void* data, uint64_t size,
                              WeftBuffer* buffer);
/** A buffer that is the caller's own memory on `cpu` or a CUDA device. Weft's work on it is ordered
 *  as if it were queued on `stream`: a `cudaStream_t`, or null for the default one or the CPU. */
WeftStatus weft_buffer_import(WeftDevice device, void* data, uint64_t size, void* stream,
                              WeftBuffer* buffer);
/** Another handle, to `size` bytes from `offset`; a kernel sees only those. */
WeftStatus weft_buffer_slice(WeftBuffer buffer, uint64_t offset, uint64_t size, WeftBuffer* slice);
/** The buffer's size in bytes. */
WeftStatus weft_buffer_size(WeftBuffer buffer, uint64_t* size);
/** Queues a write of `size` bytes from `offset`; `data` is free again on return. */
WeftStatus weft_buffer_write(WeftBuffer buffer, uint64_t offset, const void* data, size_t size);
/** Waits for the work that writes the buffer, and copies `size` bytes from `offset`. */
WeftStatus weft_buffer_read(WeftBuffer buffer, uint64_t offset, void* data, size_t size);
/** Queues a copy between buffers of one size and device. */
WeftStatus weft_buffer_copy(WeftBuffer destination, WeftBuffer source);
/** Gives up the handle. */
WeftStatus weft_buffer_release(WeftBuffer buffer);

/* ---- Named values, for kernels and expressions ---- */

/** Which member of a `WeftValue` holds the value. */
typedef enum WeftValueKind {
  WEFT_VALUE_INTEGER = 1,
  WEFT_VALUE_REAL = 2,
  WEFT_VALUE_BYTES = 3,
  WEFT_VALUE_BUFFER = 4,
  WEFT_VALUE_ARRAY = 5
} WeftValueKind;

/** One value for a variable. The five functions that follow make one. */
typedef struct WeftValue {
  const char* name; /**< For a kernel, "params.scale" sets one member of a structure. */
  WeftValueKind kind;
  int64_t integer;
  double real;
  const void* bytes;
  size_t size; /**< Of `bytes`. */
  WeftBuffer buffer;
  WeftArray array;
} WeftValue;

/** An integer, converted to the type that it meets; an error if it does not fit. */
WeftValue weft_integer(const char* name, int64_t value);
/** The same, for a real number. */
WeftValue weft_real(const char* name, double value);
/** A vector or structure in the layout of a kernel's variable. `bytes` is not copied yet. */
WeftValue weft_bytes(const char* name, const void* bytes, size_t size);
/** A buffer, for a kernel's variable. */
WeftValue weft_buffer(const char* name, WeftBuffer buffer);
/** An array. */
WeftValue weft_array(const char* name, WeftArray array);

/* ---- Kernels ---- */

/** How to make a kernel. */
typedef struct WeftKernelDescription {
  const char* source;
  size_t source_size;         /**< 0 for text that ends in a null character. */
  const char* entry;          /**< May be null if there is only one. */
  const char* file;           /**< Its name in messages, whose extension says the language. */
  const WeftValue* overrides; /**< Numbers for `override` declarations. */
  size_t override_count;
  bool fast_math; /**< Allows approximate division, roots and functions. */
} WeftKernelDescription;

/** How much of a kernel to run. */
typedef struct WeftGrid {
  uint64_t x, y, z; /**< If x is 0, nothing runs; a y or z of 0 stands for 1. */
  bool in_groups;   /**< Whether they count workgroups, and not invocations to be rounded up. */
} WeftGrid;

/** Compiles a kernel, or finds it in the cache. */
WeftStatus weft_kernel_create(WeftDevice device, const WeftKernelDescription* description,
                              WeftKernel* kernel);
/** Checks the arguments and queues one dispatch, which sees all work queued before it. */
WeftStatus weft_kernel_run(WeftKernel kernel, WeftGrid grid, const WeftValue* arguments,
                           size_t count);
/** Gives up the handle. */
WeftStatus weft_kernel_release(WeftKernel kernel);

/* ---- Arrays ---- */

/** The type of an element. */
typedef enum WeftType {
  WEFT_BOOL = 1,
  WEFT_I8 = 2,
  WEFT_U8 = 3,
  WEFT_I16 = 4,
  WEFT_U16 = 5,
  WEFT_I32 = 6,
  WEFT_U32 = 7,
  WEFT_I64 = 8,
  WEFT_U64 = 9,
  WEFT_F16 = 10,
  WEFT_BF16 = 11,
  WEFT_F32 = 12,
  WEFT_F64 = 13,
  WEFT_C64 = 14,
  WEFT_C128 = 15
} WeftType;

/** What an array is. */
typedef struct WeftArrayInfo {
  WeftType type;
  size_t dimensions;
  const int64_t* shape; /**< Valid until the handle is released. */
  int64_t size;         /**< The number of elements. */
} WeftArrayInfo;

struct DLManagedTensorVersioned;

/** An array with a copy of the elements at `data`, in C order, or with zeros if that is null. */
WeftStatus weft_array_create(WeftType type, const int64_t* shape, size_t dimensions,
                             const void* data, WeftArray* array);
/** An array that is the memory of `buffer`. Read the expressions that use it before the buffer is
 *  written through its own handle. */
WeftStatus weft_array_from_buffer(WeftType type, const int64_t* shape, size_t dimensions,
                                  WeftBuffer buffer, WeftArray* array);
/** The array in a `.npy` file. */
WeftStatus weft_array_load(const char* path, WeftArray* array);
/** Writes a `.npy` file, which appears whole or not at all. */
WeftStatus weft_array_save(WeftArray array, const char* path);
/** The array that `expression` describes, written as in NumPy without the `np.`, such as
 *  "sum((a - b)**2, axis=0)". Statements before it write to the variables: "a[0] = 1; a". */
WeftStatus weft_array_evaluate(const char* expression, const WeftValue* variables, size_t count,
                               WeftArray* array);
/** Describes an array, without evaluating it. */
WeftStatus weft_array_info(WeftArray array, WeftArrayInfo* info);
/** Waits, and copies the elements in C order, converted to `type`, to exactly `size` bytes. */
WeftStatus weft_array_read(WeftArray array, WeftType type, void* data, size_t size);
/** Keeps the elements on `device`, and runs there the expressions that read them. */
WeftStatus weft_array_pin(WeftArray array, WeftDevice device);
/** An array that is the memory of a DLPack tensor, whose deleter Weft calls, even on failure.
 *  `stream` is as for `weft_buffer_import`. */
WeftStatus weft_array_from_dlpack(struct DLManagedTensorVersioned* tensor, void* stream,
                                  WeftArray* array);
/** The array's own memory as a DLPack tensor, ready for use on `stream`. */
WeftStatus weft_array_to_dlpack(WeftArray array, void* stream,
                                struct DLManagedTensorVersioned** tensor);
/** Gives up the handle. */
WeftStatus weft_array_release(WeftArray array);

/* ---- Jobs ---- */

/** How to make an executor. */
typedef struct WeftExecutorDescription {
  const char* config_file;   /**< Null for the `weft.config.json` that is found, if any. */
  const WeftDevice* devices; /**< By default the CPU and every GPU. */
  size_t device_count;
  uint64_t max_batch_items;
} WeftExecutorDescription;

/** What a job's kernel does with an array of the host's. */
typedef enum WeftRole {
  WEFT_INPUT = 1,  /**< Reads the batch's items. */
  WEFT_OUTPUT = 2, /**< Writes the batch's items, which start as zeros. */
  WEFT_IN_OUT = 3, /**< Reads and writes the batch's items. */
  WEFT_TABLE = 4   /**< Reads all of it, in every batch. */
} WeftRole;

/** Host memory for one of the storage variables of a job's kernel. */
typedef struct WeftJobArray {
  const char* name;
  WeftRole role;
  const void* data;    /**< Written if the role says so; it must then overlap no other. */
  uint64_t item_bytes; /**< Of one item, or of the whole of a table. */
} WeftJobArray;

/** A kernel over many items. It sees one batch at a time, indexed from 0. */
typedef struct WeftJob {
  WeftKernelDescription kernel;
  uint64_t items;
  uint32_t threads_per_item; /**< By default 1. */
  const WeftJobArray* arrays;
  size_t array_count;
  const WeftValue* values; /**< Numbers and bytes for its uniforms. */
  size_t value_count;
  const char* first; /**< If not null, a uniform for the index of the batch's first item. */
  /** If not null, called on the caller's thread as items are done; false cancels the job. */
  bool (*on_progress)(uint64_t done, void* context);
  void* context;
} WeftJob;

/** How a job ran. */
typedef struct WeftJobReport {
  double milliseconds;
  uint64_t fallbacks; /**< How often work failed on one device and went to another. */
  const char* text;   /**< A few lines for people, valid until the thread's next job. */
} WeftJobReport;

/** Makes an executor; `description` may be null. */
WeftStatus weft_executor_create(const WeftExecutorDescription* description, WeftExecutor* executor);
/** Runs a job to its end; `report` may be null. */
WeftStatus weft_executor_run(WeftExecutor executor, const WeftJob* job, WeftJobReport* report);
/** Gives up the handle. */
WeftStatus weft_executor_release(WeftExecutor executor);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif
